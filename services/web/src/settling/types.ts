// Settlings and challenges as the API gives them. docs/playing/settling.md describes each member.
import type { Claim } from "../api/types";
import type { Side } from "../formula/types";

export type SettlingState = "running" | "proved" | "settled" | "unsettled" | "upheld";

export interface Settling {
  tournament: number;
  started_at: string;
  state: SettlingState;
  truth: boolean | null;
  reason: string | null;
  scholars: number;
  absent: number;
  challenger: string | null;
  disputes: boolean;
  in_force?: boolean;
}

export interface Seat {
  scholar: string;
  side: Side;
  chosen: boolean;
  state: "standing" | "waiting" | "out" | "absent";
  wins: number;
  losses: number;
  left_in: number | null;
  lost_to: string | null;
}

export interface Defence extends Settling {
  claim: Claim;
  lab: string;
  scholar: string;
  kind: string;
  called: boolean;
}
