import type { ComponentChildren } from "preact";
import type { Json } from "../api/json";
import { placeOf } from "../formula/places";
import type { Declaration, Side } from "../formula/types";
import { Brief } from "../value/Brief";
import { Name } from "../value/Name";
import type { Scope } from "../value/values";

const MOST_SHOWN = 60;

interface MoveProps {
  declarations: Declaration[];
  point: string;
  /** Absent where it is secret. */
  value?: Json;
  /** For the names of nodes. */
  scope?: Scope;
}

/** "k = 7", "the left side". */
export function MoveWords({ declarations, point, value, scope }: MoveProps) {
  const pick = placeOf(declarations, point)?.pick;
  if (value === "pass" && pick?.domain.type !== "string") return <>a pass, granting the premise</>;
  if (!pick) return <>the {String(value)} side</>;
  const variable = <Name of={pick.variable} />;
  if (pick.domain.type === "algo") return <>{variable}, a program</>;
  if (value === undefined) return <>{variable}, in secret</>;
  return (
    <>
      {variable} = <Brief {...{ value, scope }} width={40} domain={pick.domain} />
    </>
  );
}

export function Who({ side, children }: { side: Side; children: ComponentChildren }) {
  return <b class={`play-who ${side}`}>{children}</b>;
}

/** A numbered list, of which a long game shows the part `around` an index. */
export function MoveList<T>(props: {
  moves: T[];
  around: number;
  children: (move: T, index: number) => ComponentChildren;
}) {
  const { moves, around, children } = props;
  const first = Math.max(0, Math.min(around - MOST_SHOWN / 2, moves.length - MOST_SHOWN));
  if (moves.length === 0) return <p class="muted">No moves.</p>;
  return (
    <>
      <ol class="play-moves" start={first + 1}>
        {moves.slice(first, first + MOST_SHOWN).map((move, index) => (
          <li key={first + index}>{children(move, first + index)}</li>
        ))}
      </ol>
      {moves.length > MOST_SHOWN && <small>{moves.length} moves in all.</small>}
    </>
  );
}
