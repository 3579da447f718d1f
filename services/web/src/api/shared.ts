// What only decorates a table's rows. They mostly ask for the same thing, and so share one request.
import { useEffect, useState } from "preact/hooks";
import { api } from "./client";

const MAX_KEPT = 500;

const asked = new Map<string, Promise<unknown>>();

function fetchOnce(key: string, route: string): Promise<unknown> {
  if (asked.size > MAX_KEPT) asked.clear();
  // After a failure a page does without, and the next one asks again.
  const answer = asked.get(key) ?? api.get(route).catch(() => void asked.delete(key));
  asked.set(key, answer);
  return answer;
}

/** GETs a route, or nothing for null. Routes that have one `key` must have one answer. */
export function useShared<T>(route: string | null, key = route): T | undefined {
  const [found, setFound] = useState<{ key: string; answer: unknown }>();
  useEffect(() => {
    if (route === null || key === null) return;
    let gone = false;
    void fetchOnce(key, route).then((answer) => gone || setFound({ key, answer }));
    return () => void (gone = true);
  }, [key, route]);
  return found?.key === key ? (found.answer as T | undefined) : undefined;
}
