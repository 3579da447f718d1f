import { useSession } from "../api/session";
import { Empty, Page, SignedIn, Tabs } from "../ui";
import { Accounts } from "./Accounts";
import { Services } from "./Services";

const TABS = [
  { label: "Services", href: "/admin" },
  { label: "Accounts", href: "/admin/accounts" },
];

export default function AdminPage({ part }: { part?: string }) {
  const { user } = useSession();
  return (
    <Page title="Administration">
      <SignedIn>
        {user?.role === "admin" ? (
          <>
            <Tabs label="Administration" tabs={TABS} />
            {part === "accounts" ? <Accounts /> : <Services />}
          </>
        ) : (
          <Empty>This page is for administrators.</Empty>
        )}
      </SignedIn>
    </Page>
  );
}
