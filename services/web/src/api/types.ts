// What several areas read from the API. docs/reference/api.md describes each member.
import type { Json } from "./json";

export type Role = "scholar" | "owner" | "admin";

/** A user's character: a choice for each of its parts. */
export type Design = Record<string, string>;

export interface User {
  name: string;
  role: Role;
  full_name: string | null;
  email: string | null;
  has_password: boolean;
  character: Design | null;
  owns: string[];
  member_of: string[];
  invited_to: { lab: string; owner: string }[];
}

export interface LabSummary {
  name: string;
  title: string;
  owner: string;
  visibility: "public" | "invitation";
  version: number;
  epoch: number;
  pushed_at: string;
  scholar_count: number;
  tournament_count: number;
  game_count: number;
  family_names: string[];
}

export interface Claim {
  id: string;
  family: string;
  params: Record<string, Json>;
}

export interface Move {
  point: string;
  by: string;
  value: Json;
}

export interface Game {
  id: number;
  lab: string;
  tournament: number | null;
  round: number | null;
  match: number;
  encounter: number;
  claim: Claim | null;
  /** Null for an empty seat, in a game that was submitted or lifted. */
  verifier: string | null;
  falsifier: string | null;
  forced: string | null;
  winner: string | null;
  /** Only in a settling game, where a scholar may meet itself. */
  winning_side?: "verifier" | "falsifier" | null;
  margin: number | null;
  ended: string;
  reason: string | null;
  evidence: boolean | null;
  retired: boolean;
  settling?: true;
  moves: (Omit<Move, "by"> & { by: string | null })[];
}

export interface LabEvent {
  lab: string;
  version: number;
  games: number;
  settled: boolean;
  tournaments: { id: number; state: string; round: number; games: number }[];
}
