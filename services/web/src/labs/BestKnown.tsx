import { path } from "../api/client";
import { useApi } from "../api/hooks";
import type { Claim } from "../api/types";
import { statusWords } from "../beliefs/Status";
import type { Held } from "../beliefs/types";
import { ClaimName } from "../formula/ClaimName";
import { Card, Loaded, count } from "../ui";
import type { Lab } from "./types";

const SHOWN = 5;

interface Result extends Held {
  claim: Claim;
  unrefuted_by?: number | null;
  finder?: string | null;
  games?: number;
}

/** The records, or where no claim is stronger than another, the most telling beliefs. */
export function BestKnown({ lab }: { lab: Lab }) {
  const list = lab.families.some((family) => family.optimisation) ? "records" : "beliefs";
  const route = path`/labs/${lab.name}/${list}`;
  const order = list === "beliefs" ? "telling" : null;
  const best = useApi<{ records?: Result[]; claims?: Result[] }>(route, { limit: SHOWN, order });
  return (
    <Card title="Best known" actions={<a href={route}>All {list}</a>}>
      <Loaded of={best}>
        {({ records, claims = [] }) => {
          const results = records ?? claims;
          if (results.length === 0) return <p class="muted">Nothing is known yet.</p>;
          return (
            <ul class="lab-results">
              {results.map(({ claim, finder, games, unrefuted_by, ...held }) => (
                <li key={claim.id}>
                  <a href={path`/labs/${lab.name}/claims/${claim.id}`}>
                    <ClaimName claim={claim} />
                  </a>
                  <small>
                    {statusWords(held)}
                    {typeof unrefuted_by === "number" && `, unrefuted by ${unrefuted_by}`}
                    {finder && `, found by ${finder}`}
                    {games !== undefined && `, after ${count(games, "game")}`}
                  </small>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Card>
  );
}
