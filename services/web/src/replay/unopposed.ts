// A submission has one player, and a game that a meta-lab lifted has none.
import type { Game } from "../api/types";
import type { Played, Story } from "./types";

export const isLifted = (game: Game) => game.verifier === null && game.falsifier === null;
export const isUnopposed = (game: Game) => game.verifier === null || game.falsifier === null;

/** In a settling a scholar may meet itself. Its two seats then go by their sides. */
function againstItself(game: Game, scholar: string, story: Story | undefined): Played {
  const seats = { verifier: `${scholar} as verifier`, falsifier: `${scholar} as falsifier` };
  return {
    ...game,
    ...seats,
    winner: game.winning_side ? seats[game.winning_side] : null,
    moves: game.moves.map((move, index) => {
      return { ...move, by: seats[story?.steps[index]?.role ?? "verifier"] };
    }),
  };
}

/** The game as it is told: an empty seat goes by its role. */
export function seated(game: Game, story: Story | undefined): Played {
  if (game.verifier !== null && game.verifier === game.falsifier)
    return againstItself(game, game.verifier, story);
  const seats = {
    verifier: game.verifier ?? "The verifier",
    falsifier: game.falsifier ?? "The falsifier",
  };
  const mover = seats[story?.steps[0]?.role ?? "verifier"];
  return {
    ...game,
    ...seats,
    winner: isLifted(game) && story?.decided ? seats[story.decided.winner] : game.winner,
    moves: game.moves.map((move) => ({ ...move, by: move.by ?? mover })),
    unopposed: isLifted(game) ? "lifted" : isUnopposed(game) ? "submitted" : undefined,
  };
}
