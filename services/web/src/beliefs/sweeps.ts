import { stringifyJson } from "../api/json";
import type { Claim } from "../api/types";
import { brief } from "../value/values";
import { heldVerdict } from "./Status";
import type { Belief } from "./types";

const LEAST_POINTS = 4;

/** Claims that differ in one number only. */
export interface Sweep {
  param: string;
  title: string;
  points: { x: number; y: number; claim: Claim }[];
}

function titleOf({ family, params }: Claim, swept: string): string {
  const shown = Object.entries(params).map(([name, value]) =>
    name === swept ? name : `${name} = ${brief(value, 24)}`,
  );
  return `${family}(${shown.join(", ")})`;
}

/** The sweeps among the claims that have a belief, the longest first. */
export function findSweeps(beliefs: Belief[]): Sweep[] {
  const sweeps = new Map<string, Sweep>();
  for (const { claim, status, grounds, belief: share } of beliefs) {
    const decided = grounds === "proof" || grounds === "settled";
    const belief = decided ? Number(heldVerdict(status)) : share;
    for (const [param, x] of Object.entries(claim.params)) {
      // An integer past 2^53 has no exact place on an axis.
      if (belief === null || typeof x !== "number") continue;
      const key = stringifyJson([claim.family, param, { ...claim.params, [param]: null }]);
      const sweep = sweeps.get(key) ?? { param, title: titleOf(claim, param), points: [] };
      sweep.points.push({ x, y: belief, claim });
      sweeps.set(key, sweep);
    }
  }
  const long = [...sweeps.values()].filter(({ points }) => points.length >= LEAST_POINTS);
  for (const { points } of long) points.sort((a, b) => a.x - b.x);
  return long.sort((a, b) => b.points.length - a.points.length || a.title.localeCompare(b.title));
}
