// Finished games and their stories, as docs/reference/api.md and boards.md describe them.
import type { Json } from "../api/json";
import type { Claim, Game, Move } from "../api/types";
import type { Side } from "../formula/types";
import type { Fields } from "../value/values";

/** What a stored game and a practice's have in common, and what the binary game adds. */
export interface Played extends Pick<Game, "forced" | "winner" | "margin" | "ended" | "reason"> {
  verifier: string;
  falsifier: string;
  unopposed?: "submitted" | "lifted";
  claim: Omit<Claim, "id"> | null;
  moves: (Move & { secret?: boolean })[];
  proponent?: string;
  proposal?: Claim | null;
  response?: string | null;
  settling?: true;
  proponent_payoff?: number;
  opponent_payoff?: number;
  blame?: Record<"claim" | "response" | "outcome", string | null>;
}

export interface Step {
  point: string;
  role: Side;
  defends: boolean;
  bindings: Fields;
}

export interface Decided {
  declaration: string;
  leaf: number | null;
  point: string | null;
  truth: boolean;
  defender: Side;
  winner: Side;
  proof: boolean;
  sides: Json[];
  bindings: Fields;
  reason: string;
}

export interface Story {
  steps: Step[];
  unanswered: Step | null;
  decided: Decided | null;
}

export const ENDINGS: Record<string, string> = {
  illegal: "made an illegal move",
  resigned: "resigned",
  timeout: "ran out of time",
  crashed: "crashed",
  forfeit: "forfeited",
};
