import { api, path } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import { Button, Page, Problem, SignedIn } from "../ui";
import { DesignerCard } from "./Designer";
import { PasswordCard } from "./Password";
import { TokensCard } from "./Tokens";

export default function AccountPage() {
  const { user } = useSession();
  const signOut = useAction(async () => {
    await api.post("/logout");
    // A full load leaves nothing of the user's in memory.
    location.assign("/");
  });
  return (
    <Page
      title="Your account"
      lead={user && [user.name, user.full_name, user.email, user.role].filter(Boolean).join(" · ")}
      actions={
        user && (
          <>
            <a href={path`/users/${user.name}`}>Your profile</a>
            <Button busy={signOut.busy} onClick={() => signOut.run()}>
              Sign out
            </Button>
          </>
        )
      }
    >
      <SignedIn>
        <Problem error={signOut.error} />
        <div class="split">
          <DesignerCard />
          <PasswordCard />
        </div>
        <TokensCard />
      </SignedIn>
    </Page>
  );
}
