import { path } from "../api/client";
import { usePaged } from "../api/hooks";
import { useSession } from "../api/session";
import type { Game } from "../api/types";
import { ClaimName } from "../formula/ClaimName";
import { Badge, Page, PagedTable, Select, addressWith, useQuery, type Column } from "../ui";
import { ENDINGS } from "./types";
import { isLifted } from "./unopposed";

const player = (side: "verifier" | "falsifier") => (game: Game) =>
  game[side] === null ? (
    <span class="muted">nobody</span>
  ) : (
    <>
      <a href={addressWith({ scholar: game[side], games_from: "" })}>{game[side]}</a>
      {game.forced === game[side] && <small> (forced)</small>}
    </>
  );

function result(game: Game) {
  const { winner, verifier, falsifier, ended } = game;
  if (isLifted(game)) return <Badge tone="accent">lifted</Badge>;
  if (winner === null) return <Badge>void</Badge>;
  return (
    <>
      <b>{winner}</b>
      {verifier === falsifier && <small> as {game.winning_side}, against itself</small>}
      {ended !== "leaf" && (
        <small>
          {" "}
          ({winner === verifier ? falsifier : verifier} {ENDINGS[ended]})
        </small>
      )}
    </>
  );
}

const COLUMNS: Column<Game>[] = [
  {
    title: "Game",
    cell: ({ id, settling }) => (
      <>
        <a href={path`/games/${id}`}>#{id}</a> {settling && <Badge>settling</Badge>}
      </>
    ),
  },
  { title: "Claim", cell: ({ claim }) => <ClaimName claim={claim} /> },
  { title: "Says true", cell: player("verifier"), minor: true },
  { title: "Says false", cell: player("falsifier"), minor: true },
  { title: "Winner", cell: result },
  { title: "Moves", cell: ({ moves }) => moves.length, numeric: true, minor: true },
];

export default function GamesPage({ lab }: { lab: string }) {
  const { user } = useSession();
  const [show, setShow] = useQuery("show", "all");
  const [order, setOrder] = useQuery("order", "newest");
  const [tournament] = useQuery("tournament");
  const [scholar] = useQuery("scholar");
  const whose = { mine: show === "mine" || null, lost: show === "lost" || null };
  const games = usePaged<Game>(path`/labs/${lab}/games`, "games", {
    order,
    tournament,
    scholar,
    ...whose,
  });
  const filter = (name: string, value: string) =>
    value && (
      <a
        class="button"
        href={addressWith({ [name]: "", games_from: "" })}
        title="Remove this filter"
      >
        Only {name} {value} ✕
      </a>
    );
  return (
    <Page title="Games" lab={lab}>
      <div class="row fields">
        {user && (
          <Select
            label="Show"
            value={show}
            onValue={setShow}
            options={[
              ["all", "All games"],
              ["mine", "Mine and my avatars'"],
              ["lost", "Those that we lost"],
            ]}
          />
        )}
        <Select
          label="Order"
          value={order}
          onValue={setOrder}
          options={[
            ["newest", "Newest first"],
            ["oldest", "Oldest first"],
          ]}
        />
        {filter("tournament", tournament)}
        {filter("scholar", scholar)}
      </div>
      <PagedTable
        of={games}
        label="Games"
        columns={COLUMNS}
        empty="No games to show. A tournament's games appear when it has ended."
      />
    </Page>
  );
}
