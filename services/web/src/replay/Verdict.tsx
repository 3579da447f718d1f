import type { ComponentChildren } from "preact";
import { literal, withValues } from "../formula/places";
import { infix, part } from "../formula/terms";
import { tex } from "../formula/tex";
import { TermView } from "../formula/Typeset";
import type { Side, Term } from "../formula/types";
import { brief } from "../value/values";
import type { Frame } from "./frames";
import type { Decided } from "./types";

const unwrapped = (term: Term): Term =>
  term.kind === "call" && term.name === "check" ? part(term, 0) : term;

function Atom({ atom, decided }: { atom: Term; decided: Decided }) {
  const filled = withValues(atom, decided.bindings);
  const [left, right] = decided.sides.map(literal);
  const compared = atom.kind === "infix" && left && right && infix(left, atom.name ?? "", right);
  const isScore = atom.kind === "call" && atom.name === "score";
  const row = (title: string, content: ComponentChildren) => (
    <>
      <dt>{title}</dt>
      <dd>{content}</dd>
    </>
  );
  return (
    <dl class="play-atom values">
      {row("The deciding atom", <TermView term={atom} />)}
      {tex(filled) !== tex(atom) && row("With its values", <TermView term={filled} />)}
      {compared && tex(compared) !== tex(filled) && row("That is", <TermView term={compared} />)}
      {!compared &&
        decided.sides.length > 0 &&
        row(
          isScore ? "The score" : "Its sides",
          decided.sides.map((side) => brief(side, 200)).join(" and "),
        )}
      {!isScore && row("The referee finds", <b>{decided.truth ? "✓ true" : "✗ false"}</b>)}
    </dl>
  );
}

/** Why the game ended as it did, at the place where it ended. */
export function Verdict(props: {
  frame: Frame;
  decided: Decided;
  who: (side: Side) => ComponentChildren;
}) {
  const { frame, decided, who } = props;
  const atom = frame.atom && unwrapped(frame.atom);
  const isConstant = atom?.kind === "literal";
  const isScore = atom?.kind === "call" && atom.name === "score";
  return (
    <>
      {atom && !isConstant && <Atom atom={atom} decided={decided} />}
      {isConstant && (
        <p>
          With these values, the formula's conditions lead to <b>{atom.name}</b>.
        </p>
      )}
      {(!atom || (decided.sides.length === 0 && atom.kind === "infix")) && (
        <p class="value-text">The referee: {decided.reason}.</p>
      )}
      {decided.leaf !== null && (
        <p>
          {decided.defender === "falsifier" && "The roles are swapped here, as under a “not”. "}
          {who(decided.defender)} needed it to be {isScore ? "at least 0" : "true"}.{" "}
          {who(decided.winner)} won.
        </p>
      )}
      {decided.proof && <p>The loser had no move on the way, so this game is a proof.</p>}
    </>
  );
}
