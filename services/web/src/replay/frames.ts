// A replay's frames: the claim, one for each move, and the end.
import type { Lit } from "../formula/Formula";
import { placeOf, type Place } from "../formula/places";
import { subterms } from "../formula/terms";
import type { Declaration, Side, Term } from "../formula/types";
import type { Fields } from "../value/values";
import type { Played, Story } from "./types";

export interface Frame {
  declaration?: Declaration;
  lit?: Lit;
  bindings: Fields;
  place?: Place;
  /** At the end, the atom that decided, if the lab's text spells it. */
  atom?: Term;
}

export const sideOf = (game: Played, scholar: string): Side =>
  scholar === game.verifier ? "verifier" : "falsifier";

function moveFrame(declarations: Declaration[], game: Played, story: Story, index: number): Frame {
  const move = game.moves[index];
  const place = move && placeOf(declarations, move.point);
  if (!move || !place) return { bindings: {} };
  const picked = place.pick && move.value !== "pass" && { [place.pick.variable]: move.value };
  return {
    place,
    declaration: place.declaration,
    lit: { term: place.term, side: sideOf(game, move.by) },
    bindings: { ...story.steps[index]?.bindings, ...picked },
  };
}

function endFrame(declarations: Declaration[], game: Played, story: Story): Frame | undefined {
  const { decided, unanswered } = story;
  const stop = decided ?? unanswered;
  const side = decided?.winner ?? unanswered?.role;
  if (!stop || !side) return undefined;
  const { bindings } = stop;
  const place = stop.point === null ? undefined : placeOf(declarations, stop.point);
  if (place)
    return { place, declaration: place.declaration, lit: { term: place.term, side }, bindings };
  const candidates = declarations.filter(({ name }) => name === decided?.declaration);
  for (const declaration of candidates) {
    const atom = [...subterms(declaration.body)].find(({ leaf }) => leaf === decided?.leaf);
    if (atom) return { declaration, atom, lit: { term: atom, side }, bindings };
  }
  // An `is` ends at a comparison of the referee's own making.
  const last = moveFrame(declarations, game, story, game.moves.length - 1);
  return {
    ...last,
    lit: last.lit && { ...last.lit, side },
    bindings: { ...last.bindings, ...bindings },
  };
}

export function frameAt(
  declarations: Declaration[],
  game: Played,
  story: Story,
  step: number,
): Frame {
  const start = {
    declaration: declarations.find(({ name }) => name === game.claim?.family),
    bindings: game.claim?.params ?? {},
  };
  if (step === 0) return start;
  if (step <= game.moves.length) return moveFrame(declarations, game, story, step - 1);
  return endFrame(declarations, game, story) ?? start;
}
