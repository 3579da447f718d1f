import { path, withQuery } from "../api/client";
import { Badge, count } from "../ui";
import type { Reduction } from "./types";

/** The API counts no further. */
export const MAX_COUNTED = 100;

/** The labs of the left and the right side. */
export function sidesOf({ source_is_left, source_lab, target_lab }: Reduction): [string, string] {
  return source_is_left ? [source_lab, target_lab] : [target_lab, source_lab];
}

export const reductionAddress = ({ metalab, name }: Pick<Reduction, "metalab" | "name">) =>
  withQuery(path`/metalabs/${metalab}`, { reduction: name });

export function Health({ reduction: { misfits, stopped, broken } }: { reduction: Reduction }) {
  if (misfits >= MAX_COUNTED) return <Badge tone="bad">⚠ {MAX_COUNTED} conflicts or more</Badge>;
  if (misfits > 0) return <Badge tone="bad">⚠ {count(misfits, "conflict")}</Badge>;
  if (broken) return <Badge tone="bad">⚠ fails</Badge>;
  return stopped ? <Badge tone="warn">stopped</Badge> : <Badge tone="good">no conflict</Badge>;
}
