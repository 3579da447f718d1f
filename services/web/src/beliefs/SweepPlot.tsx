import { useLocation } from "preact-iso";
import { useMemo } from "preact/hooks";
import { path, type Query } from "../api/client";
import { useApi } from "../api/hooks";
import { Plot } from "../plot/Plot";
import { useFresh } from "../standings/live";
import { Card, Select, useQuery } from "../ui";
import { claimAddress } from "./ClaimLink";
import { findSweeps } from "./sweeps";
import type { Belief } from "./types";

const MAX_CLAIMS = 500;

/** Belief against a parameter, if enough of the claims that `query` finds differ only in it. */
export function SweepPlot({ lab, query }: { lab: string; query: Query }) {
  type Answer = { claims: Belief[]; next: string | null };
  const { route } = useLocation();
  const beliefs = path`/labs/${lab}/beliefs`;
  const { data } = useFresh(useApi<Answer>(beliefs, { ...query, limit: MAX_CLAIMS }));
  const sweeps = useMemo(() => findSweeps(data?.claims ?? []), [data]);
  const [chosen, choose] = useQuery("plot", "0");
  const sweep = sweeps[Number(chosen)] ?? sweeps[0];
  if (!sweep) return null;

  const { param, title, points } = sweep;
  const held = points.filter(({ y }) => y >= 0.9).map(({ x }) => x);
  const places = held.slice(0, 20).join(", ") + (held.length > 20 ? " and more" : "");
  return (
    <Card title={`Belief against ${param}`}>
      {sweeps.length > 1 ? (
        <Select
          label="Claims to plot"
          value={String(sweeps.indexOf(sweep))}
          onValue={choose}
          options={sweeps.map((each, index) => [String(index), each.title] as const)}
        />
      ) : (
        <p class="muted">{title}</p>
      )}
      <Plot
        description={`Belief in ${title} is high ${places ? `at ${param} = ${places}` : "nowhere"}`}
        series={[{ name: "Belief", points: points.map(({ x, y }) => ({ x, y })) }]}
        xTitle={param}
        yTitle="Belief"
        onPoint={(index) => points[index] && route(claimAddress(lab, points[index].claim.id))}
      />
      {data?.next && <small>Among {MAX_CLAIMS} of the claims. Search to narrow them.</small>}
    </Card>
  );
}
