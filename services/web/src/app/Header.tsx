import { Character } from "../account/Character";
import { useSession } from "../api/session";
import logo from "../style/logo.svg";
import { Tabs, useSignInAddress } from "../ui";

export function Header() {
  const { user } = useSession();
  const signIn = useSignInAddress();
  const tabs = [
    { label: "Labs", href: "/" },
    ...(user ? [{ label: "Play", href: "/inbox" }] : []),
    { label: "Learn", href: "/learn" },
    { label: "Map", href: "/metalabs" },
    ...(user?.role === "admin" ? [{ label: "Admin", href: "/admin" }] : []),
  ];
  return (
    <header class="site">
      <a class="skip button" href="#main">
        Skip to the page
      </a>
      <a class="brand" href="/" aria-label="Scientific Community Game">
        <img src={logo} alt="" width={28} height={28} />
        <span>Scientific Community Game</span>
      </a>
      <Tabs label="Site" tabs={tabs} />
      <a class="account" href={user ? "/account" : signIn} aria-label={user?.name}>
        {user && <Character of={user.character} size={28} />}
        <span>{user?.name ?? "Sign in"}</span>
      </a>
    </header>
  );
}
