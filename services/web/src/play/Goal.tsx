import { withValues, type Place } from "../formula/places";
import { part } from "../formula/terms";
import { nameTex } from "../formula/tex";
import { TermView, Tex } from "../formula/Typeset";
import { RangeWords, Words } from "../formula/Words";
import type { Fields } from "../value/values";
import type { Prompt } from "./types";

function IsGoal({ place, values, defends }: { place: Place; values: Fields; defends: boolean }) {
  const claim = withValues(place.term, values, true);
  const binder = part(claim, 0);
  const [range, target] = [
    <RangeWords key="" binder={binder} />,
    <TermView key="" term={part(claim, 1)} />,
  ];
  if (binder.kind === "count")
    return defends ? (
      <p>
        Show the set of every {range}. You win if it has {target} members, and your opponent finds
        none that is wrong or missing.
      </p>
    ) : (
      <p>
        Your opponent says that the witness holds every {range}, and nothing else. <b>You win if</b>{" "}
        you pick one that is wrong or missing.
      </p>
    );
  const measure = <TermView term={part(binder, 2)} />;
  const better = binder.kind === "max" ? "more" : "less";
  return (
    <p>
      Pick some {range}. <b>You win if</b> {measure} is{" "}
      {defends ? (
        <>
          {target}, and your opponent cannot then make it {better}
        </>
      ) : (
        <>
          {better} than {target}
        </>
      )}
      .
    </p>
  );
}

/** What the mover must do to win, in words, with the numbers filled in. */
export function Goal({ prompt, place }: { prompt: Prompt; place: Place }) {
  const { bindings: values = {}, defends = false } = prompt;
  const { declaration, term, pick } = place;
  if (!pick)
    return defends ? (
      <p>
        One true side is enough. <b>You win if</b> you can defend the side that you pick.
      </p>
    ) : (
      <p>
        Your opponent needs both sides to be true. <b>You win if</b> you can refute the side that
        you pick.
      </p>
    );
  if (term.name === "is") return <IsGoal {...{ place, values, defends }} />;
  if (!term.point)
    return (
      <p>
        Pick <Tex source={nameTex(pick.variable)} /> for a counterexample. <b>You win if</b> you can
        refute this: {declaration.body && <Words term={declaration.body} />}.
      </p>
    );
  const binder = withValues(term, values, true);
  const body = part(binder, 2);
  const ends = body.leaf !== undefined;
  let aim = defends ? "you can then defend this: " : "you can then refute this: ";
  if (ends) aim = defends ? "" : "this is false: ";
  return (
    <p>
      Pick some <RangeWords binder={binder} />. <b>You win if</b> {aim}
      <Words term={body} />.{term.secret && " Your opponent will not see your move."}
    </p>
  );
}
