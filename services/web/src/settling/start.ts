import { useRef } from "preact/hooks";
import { api } from "../api/client";
import { stringifyJson } from "../api/json";
import { newKey } from "../owner/plan";
import type { Tournament } from "../standings/types";

/** Posts a request that starts a tournament. One that failed keeps its key, so it starts only one. */
export function useStart(): (route: string, body?: object) => Promise<Tournament> {
  const unanswered = useRef<{ request: string; key: string }>();
  return async (route, body = {}) => {
    const request = route + stringifyJson(body);
    if (unanswered.current?.request !== request) unanswered.current = { request, key: newKey() };
    const started = await api.post<Tournament>(route, { ...body, key: unanswered.current.key });
    unanswered.current = undefined;
    return started;
  };
}
