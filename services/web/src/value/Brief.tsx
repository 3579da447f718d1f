import { path } from "../api/client";
import type { Json } from "../api/json";
import { useShared } from "../api/shared";
import type { Domain } from "../formula/types";
import { brief, hashOf, sizeInBrief, type Scope, type Summary } from "./values";

interface BriefProps {
  value: Json;
  width?: number;
  domain?: Domain;
  scope?: Scope;
}

/** A value in about `width` characters. A large one is told by its size, and is not fetched. */
export function Brief({ value, width, domain, scope }: BriefProps) {
  const hash = hashOf(value);
  const summary = useShared<Summary>(hash ? path`/values/${hash}/summary` : null);
  if (!summary) return <>{brief(value, width, domain, scope)}</>;
  return <span title={`Value ${hash}`}>⟨{sizeInBrief(summary)}⟩</span>;
}
