import { useState } from "preact/hooks";
import { api } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import { Card, Field, Form, Notice, count } from "../ui";

export function NewPassword(props: { value: string; onValue: (value: string) => void }) {
  return (
    <Field
      label="New password"
      hint="At least 8 characters."
      type="password"
      required
      minLength={8}
      autoComplete="new-password"
      {...props}
    />
  );
}

export function PasswordCard() {
  const { user, refresh } = useSession();
  const [present, setPresent] = useState("");
  const [password, setPassword] = useState("");
  const [revoked, setRevoked] = useState<number>();
  const save = useAction(async () => {
    setRevoked(undefined);
    const body = { password, present_password: present || null };
    const answer = await api.put<{ revoked: number }>("/me/password", body);
    await refresh();
    setRevoked(answer.revoked);
    setPresent("");
    setPassword("");
  });
  return (
    <Card title="Password">
      <Form action={save} submit="Set the password">
        {user?.has_password ? (
          <Field
            label="Present password"
            hint="A change revokes your other tokens, but for those of avatars."
            type="password"
            required
            autoComplete="current-password"
            value={present}
            onValue={setPresent}
          />
        ) : (
          <p class="muted">You have none yet. Set one to sign in without a link.</p>
        )}
        <NewPassword value={password} onValue={setPassword} />
        {revoked !== undefined && (
          <Notice tone="good">
            The password is set{revoked > 0 && `, and ${count(revoked, "token")} revoked`}.
          </Notice>
        )}
      </Form>
    </Card>
  );
}
