// What people call a claim's graphs and formulas: the files that they came from, and their nodes.
import { useEffect, useState } from "preact/hooks";
import { api, path } from "../api/client";
import { stringifyJson } from "../api/json";
import type { Claim } from "../api/types";
import { isRecord, type Scope } from "../value/values";

type Labels = Scope["labels"];

const MAX_KEPT = 500;

/** By lab and values: the rows of a table mostly share one graph, and so one request. */
const asked = new Map<string, Promise<Labels>>();

function fetchLabels(key: string, route: string): Promise<Labels> {
  if (asked.size > MAX_KEPT) asked.clear();
  const labels =
    asked.get(key) ??
    api.get<{ labels: Labels }>(route).then(
      (answer) => answer.labels,
      // Labels only decorate, so a page does without them, and the next one asks again.
      () => (asked.delete(key), {}),
    );
  asked.set(key, labels);
  return labels;
}

export function useLabels(lab: string, claim: Claim | null): Labels {
  const structures = Object.entries(claim?.params ?? {}).filter(([, value]) => isRecord(value));
  const key = structures.length > 0 ? stringifyJson([lab, structures]) : null;
  const route = path`/labs/${lab}/claims/${claim?.id ?? ""}/labels`;
  const [found, setFound] = useState<{ key: string; labels: Labels }>();
  useEffect(() => {
    if (key === null) return;
    let gone = false;
    void fetchLabels(key, route).then((labels) => gone || setFound({ key, labels }));
    return () => void (gone = true);
  }, [key, route]);
  return found?.key === key ? found.labels : {};
}
