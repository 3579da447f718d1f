// Who stands on each side of a claim, and who fell to whom. The true side is always on the left.
import "./settling.css";
import { useState } from "preact/hooks";
import { otherSide } from "../formula/places";
import type { Side } from "../formula/types";
import { figure } from "../standings/words";
import { Table, count, type Column } from "../ui";
import type { Seat } from "./types";

const MOST_NAMES = 6;
const MOST_DOTS = 400;
const MOST_VICTORS = 4;

const SIDES = ["verifier", "falsifier"] as const;
const SAYS = { verifier: "true", falsifier: "false" };

const stands = ({ state }: Seat) => state === "standing" || state === "waiting";

function Name({ seat, scored }: { seat: Seat; scored?: boolean }) {
  const { scholar, side, wins, losses } = seat;
  const score = `won ${figure(wins)}, lost ${figure(losses)}`;
  return (
    <span class={`seat ${side} ${stands(seat) ? "stands" : ""}`} title={score}>
      <i aria-hidden="true" />
      {scholar}
      {scored && (
        <small aria-hidden="true">
          {wins}–{losses}
        </small>
      )}
      {scored && <span class="visually-hidden">, {score};</span>}
    </span>
  );
}

/** A few seats by name, and many as a dot each. */
function Seats({ seats, scored }: { seats: Seat[]; scored?: boolean }) {
  const named = seats.length <= MOST_NAMES ? seats.length : MOST_NAMES / 2;
  const rest = seats.slice(named);
  return (
    <div class="seats">
      {seats
        .slice(0, named)
        .map((seat) => [<Name key={seat.scholar} {...{ seat, scored }} />, " "])}
      {rest.length > 0 && <small>and {figure(rest.length)} more</small>}
      {rest.length > 0 && (
        <div class="seat-dots" aria-hidden="true">
          {rest.slice(0, MOST_DOTS).map((seat) => (
            <i
              key={seat.scholar}
              class={`${seat.side} ${stands(seat) ? "stands" : ""}`}
              title={seat.scholar}
            />
          ))}
        </div>
      )}
    </div>
  );
}

function Standing({ side, seats }: { side: Side; seats: Seat[] }) {
  const own = seats.filter((seat) => seat.side === side);
  const standing = own.filter(stands).sort((a, b) => b.wins - a.wins);
  const absent = own.filter(({ state }) => state === "absent").length;
  return (
    <div class={`settling-side ${side}`}>
      <h3>It is {SAYS[side]}</h3>
      <p>
        {figure(standing.length)} of {figure(own.length)} standing
        {absent > 0 && `; ${figure(absent)} absent`}
      </p>
      <Seats seats={standing} scored />
    </div>
  );
}

interface Fall {
  /** Seats of one side, and those of the other whose last loss was to one of them. */
  victors: Seat[];
  fallen: Seat[];
}

/** The side's victors who put out most have a row each, and the others share one. */
function fallsTo(side: Side, seats: Seat[]): Fall[] {
  const own = seats.filter((seat) => seat.side === side);
  const byVictor = new Map<string | null, Fall>(
    own.map((seat) => [seat.scholar, { victors: [seat], fallen: [] }]),
  );
  for (const seat of seats)
    if (seat.side !== side && seat.state === "out") byVictor.get(seat.lost_to)?.fallen.push(seat);
  const falls = [...byVictor.values()]
    .filter(({ fallen }) => fallen.length > 0)
    .sort((a, b) => b.fallen.length - a.fallen.length);
  if (falls.length <= MOST_VICTORS) return falls;
  const notable = falls.filter(({ fallen }) => fallen.length > 1).length;
  const others = falls.splice(Math.min(notable, MOST_VICTORS - 1));
  const victors = others.flatMap((fall) => fall.victors);
  return [...falls, { victors, fallen: others.flatMap((fall) => fall.fallen) }];
}

function Falls({ seats }: { seats: Seat[] }) {
  const standing = (side: Side) => seats.filter((s) => s.side === side && stands(s)).length;
  const rows = [...SIDES]
    .sort((a, b) => standing(b) - standing(a))
    .flatMap((side) => fallsTo(side, seats).map((fall) => ({ side, ...fall })));
  if (rows.length === 0) return null;
  return (
    <ul class="settling-falls" aria-label="Who fell to whom">
      {rows.map(({ side, victors, fallen }, index) => (
        <li key={index} class={side}>
          <Seats seats={victors} />
          <small class="settling-arrow">
            <span class="visually-hidden">, for {SAYS[side]},</span> put out {figure(fallen.length)}{" "}
            <span class="visually-hidden">for {SAYS[otherSide(side)]}:</span>
          </small>
          <Seats seats={fallen} />
        </li>
      ))}
    </ul>
  );
}

function fateOf({ state, left_in, lost_to }: Seat): string {
  if (state === "out") return `fell to ${lost_to} in round ${left_in}`;
  return state === "waiting"
    ? "stands, and has not been called"
    : state.replace("standing", "stands");
}

const COLUMNS: Column<Seat>[] = [
  { title: "Scholar", cell: ({ scholar }) => scholar },
  { title: "Side", cell: ({ side, chosen }) => `${SAYS[side]}${chosen ? ", by choice" : ""}` },
  { title: "Won", numeric: true, minor: true, cell: ({ wins }) => figure(wins) },
  { title: "Lost", numeric: true, minor: true, cell: ({ losses }) => figure(losses) },
  { title: "Fate", cell: fateOf },
];

export function Picture({ seats }: { seats: Seat[] }) {
  const [listed, setListed] = useState(false);
  if (seats.length === 0) return null;
  return (
    <>
      <figure class="settling">
        <div class="settling-sides">
          {SIDES.map((side) => (
            <Standing key={side} {...{ side, seats }} />
          ))}
        </div>
        <Falls seats={seats} />
        <figcaption>
          <small>
            A filled dot stands, with its wins and losses; a hollow one is out. A seat is out after
            two losses, and one more for every two wins. In a settling an avatar has a seat on each
            side.
          </small>
        </figcaption>
      </figure>
      <details onToggle={(event) => setListed(event.currentTarget.open)}>
        <summary>List the {count(seats.length, "seat")}</summary>
        {listed && <Table label="Seats" columns={COLUMNS} rows={seats} />}
      </details>
    </>
  );
}
