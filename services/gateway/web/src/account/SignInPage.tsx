import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import { Card, Field, Form, Page } from "../ui";

export default function SignInPage() {
  const { refresh } = useSession();
  const { route } = useLocation();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useAction(async () => {
    await api.post("/login", { name, password, cookie: true });
    await refresh();
    route("/", true);
  });
  return (
    <Page title="Sign in" narrow>
      <Card>
        <Form action={signIn} submit="Sign in">
          <Field label="Name" value={name} onValue={setName} />
          <Field label="Password" type="password" value={password} onValue={setPassword} />
        </Form>
      </Card>
    </Page>
  );
}
