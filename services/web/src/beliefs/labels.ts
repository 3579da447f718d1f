// What people call a claim's graphs and formulas: the files that they came from, and their nodes.
import { path } from "../api/client";
import { stringifyJson } from "../api/json";
import { useShared } from "../api/shared";
import type { Claim } from "../api/types";
import { isRecord, type Scope } from "../value/values";

type Labels = Scope["labels"];

export function useLabels(lab: string, claim: Claim | null): Labels {
  const structures = Object.entries(claim?.params ?? {}).filter(([, value]) => isRecord(value));
  const key = structures.length > 0 ? stringifyJson([lab, structures]) : null;
  const route = path`/labs/${lab}/claims/${claim?.id ?? ""}/labels`;
  return useShared<{ labels: Labels }>(route, key)?.labels ?? {};
}
