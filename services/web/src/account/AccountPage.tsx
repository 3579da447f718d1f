import { api, path } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import { Button, Page, Problem, SignedIn, draftKeys } from "../ui";
import { DesignerCard } from "./Designer";
import { PasswordCard } from "./Password";
import { TokensCard } from "./Tokens";

const QUESTION = "Signing out discards the edits that you have not pushed. Sign out?";

/** The drafts that are worth a question: the text of an avatar or a lab. */
const EDITS = /\/(avatar|lab)\//;

export default function AccountPage() {
  const { user } = useSession();
  const signOut = useAction(async () => {
    const drafts = user ? draftKeys(user.name) : [];
    if (drafts.some((key) => EDITS.test(key)) && !confirm(QUESTION)) return;
    await api.post("/logout");
    for (const key of drafts) localStorage.removeItem(key);
    // A roster's invitation codes are kept there.
    sessionStorage.clear();
    // A full load leaves nothing of the user's in memory.
    location.assign("/");
  });
  return (
    <Page
      title="Your account"
      lead={
        user &&
        [user.name, user.full_name, user.email, `role: ${user.role}`].filter(Boolean).join(" · ")
      }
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
