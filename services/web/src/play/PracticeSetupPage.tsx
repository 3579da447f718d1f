import { path } from "../api/client";
import { useApi } from "../api/hooks";
import { useSession } from "../api/session";
import { Formula } from "../formula/Formula";
import { LabFrame } from "../labs/LabFrame";
import type { Lab } from "../labs/types";
import { Card, Form, Loaded, Select, SignedIn, useQuery } from "../ui";
import { useStartPractice } from "./practice";

const RANDOM = "(random)";

const DEALS = {
  theirs: ["My opponent proposes one", {}],
  mine: ["I propose one", { propose: true }],
  choose: ["My opponent offers three, and I choose", { cut: 3 }],
  cut: ["I offer three, and my opponent chooses", { propose: true, cut: 3 }],
} as const;

function Setup({ lab, house }: { lab: Lab; house: string[] }) {
  const usual = lab.families.find((family) => family.default) ?? lab.families.at(-1);
  const gentlest = house.includes("novice") ? "novice" : (house[0] ?? RANDOM);
  const [against, setAgainst] = useQuery("against", gentlest);
  const [family, setFamily] = useQuery("family", usual?.name);
  const [deal, setDeal] = useQuery("deal", "theirs");
  const [game, setGame] = useQuery("game", String(lab.settings.game));
  const start = useStartPractice(lab.name);
  const isMember = useSession().user?.member_of.includes(lab.name);
  const chosen = lab.families.find(({ name }) => name === family);
  const isOpen = chosen?.kind === "claim" && chosen.params.length > 0;
  const dealt = isOpen ? { game, ...DEALS[deal as keyof typeof DEALS]?.[1] } : { game: "cag" };
  const run = () => start.run({ against: against === RANDOM ? null : against, family, ...dealt });
  return (
    <div class="split">
      <Card title="The claim">
        <Formula lab={lab.name} family={family} definitions />
        <p class="muted">
          Practice has no clock, and counts for nothing. New to this?{" "}
          <a href="/learn">Learn the game</a> in two minutes.
        </p>
      </Card>
      <Card>
        <SignedIn>
          <Form action={{ ...start, run }} submit="Start">
            <Select
              label="Opponent"
              hint={against === RANDOM ? undefined : "A house avatar: a simulated scholar."}
              value={against}
              onValue={setAgainst}
              options={[...house, [RANDOM, "random moves"]]}
            />
            {lab.families.length > 1 && (
              <Select
                label="Family"
                value={family}
                onValue={setFamily}
                options={lab.families.map(({ name }) => name)}
              />
            )}
            {isOpen && (
              <>
                <Select
                  label="Claim"
                  value={deal}
                  onValue={setDeal}
                  options={Object.entries(DEALS).map(([key, [label]]) => [key, label] as const)}
                />
                <Select
                  label="Game"
                  value={game}
                  onValue={setGame}
                  options={[
                    ["cag", "Both take a side"],
                    ["binary", "Dispute, agree or strengthen"],
                  ]}
                />
              </>
            )}
            {!isMember && (
              <small>This makes you a member of the lab. It enters you in no tournament.</small>
            )}
          </Form>
        </SignedIn>
      </Card>
    </div>
  );
}

export default function PracticeSetupPage({ lab }: { lab: string }) {
  const house = useApi<{ avatars: { name: string }[] }>(path`/labs/${lab}/house`);
  return (
    <LabFrame lab={lab} title="Practice">
      {(found) => (
        <Loaded of={house}>
          {({ avatars }) => <Setup lab={found} house={avatars.map(({ name }) => name)} />}
        </Loaded>
      )}
    </LabFrame>
  );
}
