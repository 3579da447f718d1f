// The form for a tournament, and the request that it stands for.
import type { Family } from "../labs/types";
import { readParams, type Given } from "./params";

export interface Plan {
  /** Requests with one key start one tournament, so sending again after a dropped line is safe. */
  key?: string;
  format: string;
  claims: string;
  family?: string;
  given: Given;
  against?: string;
  entrants: string;
  game: string;
  rounds: string;
  cycles: string;
  encounters: string;
  at: string;
  deadline: string;
  seed: string;
}

export const BLANK_PLAN: Plan = {
  format: "swiss",
  claims: "alternate",
  given: {},
  entrants: "",
  game: "",
  rounds: "",
  cycles: "",
  encounters: "",
  at: "",
  deadline: "",
  seed: "",
};

export const FORMAT_HINTS: Record<string, string> = {
  swiss: "Each round pairs those who are near in the standings.",
  "round-robin": "Everyone meets everyone.",
  knockout: "A bracket, seeded by strength.",
  gauntlet: "Everyone meets your avatar on the same claims. For grades.",
  open: "Pairs whoever is free, until you cancel it.",
  script: "The lab's cim.lua pairs each round.",
};

export const CLAIM_SOURCES: Record<string, [label: string, hint: string]> = {
  alternate: ["Given here, or proposed", "The scholars take turns to fill in what you leave out."],
  "cut-and-choose": ["Cut and choose", "One offers three claims, and the other picks."],
  posed: ["The posed list", "The claims that you have posed."],
  battleship: ["Held positions", "Claims on which both hold a position, opposite ones first."],
  clean: ["In need of another look", "Disputed and thinly played claims."],
  pending: ["Awaited by meta-labs", "Images that are not settled, and the sides of conflicts."],
  script: ["Scripted", "The lab's cim.lua deals them."],
};

export function claimSourcesFor(format: string): string[] {
  const common = ["alternate", "cut-and-choose", "posed"];
  if (format === "open") return common;
  return format === "gauntlet" ? [...common, "pending"] : Object.keys(CLAIM_SOURCES);
}

export const takesParams = ({ claims }: Plan) => !["posed", "pending", "script"].includes(claims);
export const hasRounds = ({ format }: Plan) => format === "swiss" || format === "script";

/** crypto.randomUUID is missing on a page that came over plain HTTP. */
export function newKey(): string {
  const digit = () => ((crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

export function requestOf(plan: Plan, family: Family): object {
  const number = (text: string, applies = true) => (applies && text !== "" ? Number(text) : null);
  const instant = (local: string) => (local === "" ? null : new Date(local).toISOString());
  return {
    key: plan.key,
    format: plan.format,
    claims: plan.claims,
    entrants: plan.entrants || null,
    against: plan.format === "gauntlet" ? plan.against : null,
    game: plan.game || null,
    rounds: number(plan.rounds, hasRounds(plan)),
    cycles: number(plan.cycles, plan.format === "round-robin"),
    encounters: number(plan.encounters),
    at: instant(plan.at),
    deadline: instant(plan.deadline),
    seed: plan.seed.trim() || null,
    ...(takesParams(plan) && { family: family.name, ...readParams(family, plan.given) }),
  };
}
