import type { Json } from "../api/json";
import type { LabSummary } from "../api/types";

export interface Family {
  name: string;
  kind: "claim" | "reduction";
  default: boolean;
  text: string;
  optimisation: boolean;
  params: { name: string; type: string; domain: string }[];
}

export interface Lab extends LabSummary {
  imports: Record<string, number>;
  settings: Record<string, Json>;
  families: Family[];
  readme: string;
  readme_html: string;
  void_games: number;
  void_reason: string | null;
}

/** A lab of reductions between other labs. */
export function isMetalab({ families }: Pick<Lab, "families">): boolean {
  return families.length > 0 && families.every(({ kind }) => kind === "reduction");
}
