import { path, withQuery } from "../api/client";
import { useApi, usePaged } from "../api/hooks";
import { isMember, useSession } from "../api/session";
import { LabFrame } from "../labs/LabFrame";
import { MAX_SERIES, Plot } from "../plot/Plot";
import { Card, Loaded, PagedTable, Tabs, useQuery } from "../ui";
import { Leaderboard, useBoard } from "./Leaderboard";
import { Live, useFresh } from "./live";
import type { Standing } from "./types";
import { ScholarLink, capital, figure } from "./words";

const REPUTATIONS: Record<string, string> = {
  breakthroughs:
    "Points for being the first to win, and never lose, on the side now held: of a claim that was posed or contested, or of a record.",
  upsets:
    "Claims on which a scholar won, and never lost, on the side now held, when more had won on the other.",
  learning: "The share of its encounters that a scholar has passed, less that in its first ten.",
  revisions: "Claims on which a scholar changed to the side that is now held.",
  likes: "Likes on games that a scholar won on a side that it chose.",
};

const DAY_MS = 86_400_000;

function StrengthOverTime({ scholars }: { scholars: Standing[] }) {
  const series = scholars
    .map(({ name, history = [] }) => ({
      name,
      points: history.map(({ at, strength }) => ({ x: Date.parse(at), y: strength })),
    }))
    .filter(({ points }) => points.length > 0)
    .slice(0, MAX_SERIES);
  if (!series.some(({ points }) => points.length > 1)) return null;
  const times = series.flatMap(({ points }) => points.map(({ x }) => x));
  const span = Math.max(...times) - Math.min(...times);
  const clock = new Intl.DateTimeFormat("en-GB", {
    ...(span > DAY_MS && { day: "numeric", month: "short" }),
    ...(span > 180 * DAY_MS && { year: "numeric" }),
    ...(span < 7 * DAY_MS && { hour: "2-digit", minute: "2-digit" }),
    ...(span < 600_000 && { second: "2-digit" }),
    ...(span < 8000 && { fractionalSecondDigits: 2 }),
  });
  const courses = series.map(
    ({ name, points }) =>
      `${name} from ${figure(points[0]?.y ?? 0)} to ${figure(points.at(-1)?.y ?? 0)}`,
  );
  return (
    <Card title="Strength over time">
      <Plot
        description={`Strength over time: ${courses.join("; ")}`}
        series={series}
        xTitle="Time"
        yTitle="Strength"
        xWords={(x) => clock.format(x)}
      />
    </Card>
  );
}

function Ranking({ lab, by }: { lab: string; by: string }) {
  const board = useBoard(lab, { by, history: true });
  return (
    <>
      <Leaderboard lab={lab} of={board} />
      <StrengthOverTime scholars={board.data ?? []} />
    </>
  );
}

function Reputation({ lab, by }: { lab: string; by: string }) {
  type Row = { name: string; rank: number } & Record<string, number>;
  const scholars = useFresh(usePaged<Row>(path`/labs/${lab}/reputation`, "scholars", { by }));
  return (
    <PagedTable
      of={scholars}
      label="Leaderboard"
      empty="Nobody has any yet."
      columns={[
        { title: "Rank", numeric: true, cell: ({ rank }) => rank },
        { title: "Scholar", cell: ({ name }) => <ScholarLink lab={lab} name={name} /> },
        { title: capital(by), numeric: true, cell: (row) => figure(row[by] ?? 0) },
      ]}
    />
  );
}

interface Described {
  name: string;
  summary: string;
}

function Standings(props: { lab: string; usual: string; rankings: Described[] }) {
  const { lab, usual, rankings } = props;
  const measures: Record<string, string> = {
    [usual]: "", // its tab comes first
    ...Object.fromEntries(rankings.map(({ name, summary }) => [name, summary])),
    ...REPUTATIONS,
  };
  const [asked] = useQuery("by");
  const by = Object.hasOwn(measures, asked) ? asked : usual;
  const tabs = Object.keys(measures).map((measure) => ({
    label: capital(measure),
    href: withQuery(path`/labs/${lab}/standings`, { by: measure }),
    current: measure === by,
  }));
  return (
    <Live lab={lab}>
      <Tabs label="Measure" tabs={tabs} />
      <p class="muted">{measures[by]}</p>
      {by in REPUTATIONS ? <Reputation lab={lab} by={by} /> : <Ranking lab={lab} by={by} />}
    </Live>
  );
}

export default function StandingsPage({ lab }: { lab: string }) {
  const { user } = useSession();
  const listed = useApi<{ rankings: Described[] }>(path`/rankings`);
  const published = isMember(user, lab) && <a href={path`/labs/${lab}/published`}>How they play</a>;
  return (
    <LabFrame lab={lab} title="Standings" actions={published}>
      {({ settings }) => (
        <Loaded of={listed}>
          {({ rankings }) => <Standings {...{ lab, rankings }} usual={String(settings.rank_by)} />}
        </Loaded>
      )}
    </LabFrame>
  );
}
