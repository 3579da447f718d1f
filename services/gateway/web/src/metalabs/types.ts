// Reductions and pairs as the API gives them. docs/metalabs.md describes them.
import type { Claim } from "../api/types";

export interface Reduction {
  metalab: string;
  name: string;
  relation: "iff" | "implies";
  status: string;
  stopped: string | null;
  source_lab: string;
  target_lab: string;
  source_is_left: boolean;
  misfits: number;
}

export interface SideEvidence {
  for: number;
  against: number;
  games: number[];
}

export interface Lift {
  status: "proof" | "legal" | "fault";
  reason: string | null;
  from_game: number;
  game: number | null;
}

export interface Pair {
  reduction: string;
  status: "consistent" | "pending" | "conflict" | "refuted" | "failed";
  error: string | null;
  source: Claim;
  source_lab: string;
  source_status: string;
  source_evidence: SideEvidence | null;
  target: Claim | null;
  target_lab: string | null;
  target_status: string | null;
  target_evidence: SideEvidence | null;
  lifts: Lift[];
}
