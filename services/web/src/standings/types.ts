// Rankings and tournaments as the API gives them. docs/reference/api.md describes each member.
import type { SettlingState } from "../settling/types";

export interface Standing {
  name: string;
  rank: number | null;
  strength: number;
  payoff: number;
  encounters: number;
  faults: number;
  passed: number;
  decided?: number;
  entered?: false;
  forfeits: number;
  provisional: boolean;
  group: number | null;
  history?: { at: string; strength: number }[];
  user?: string;
  full_name?: string | null;
}

export interface Board {
  rank_by: string;
  groups: number;
  scholar_count: number;
  scholars: Standing[];
  next: string | null;
}

export interface Tournament {
  id: number;
  lab: string;
  state: "scheduled" | "running" | "finished" | "cancelled";
  format: string;
  claims: string;
  family: string;
  seed: number | bigint | string | null;
  encounters: number;
  round: number;
  rounds: number | null;
  entrant_count: number;
  matches_played: number;
  matches_planned: number | null;
  games: number;
  void_games: number;
  void_reason: string | null;
  warning: string | null;
  reason: string | null;
  against: string | null;
  hidden: boolean;
  winner: string | null;
  starts_at: string | null;
  deadline: string | null;
  created_at: string;
  ended_at: string | null;
  ranked: boolean;
  settlings: Record<SettlingState | "claims", number> | null;
  missing_services?: string[];
}

export interface Match {
  id: number;
  round: number;
  board: number;
  first: string;
  second: string | null;
  state: "queued" | "parked" | "finished" | "bye" | "cancelled";
  knocked_out: string | null;
}

export interface Result {
  scholar: string;
  opponent: string;
  payoff: number;
  encounters: number;
  faults: number;
}
