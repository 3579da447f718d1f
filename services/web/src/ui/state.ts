import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { withQuery, type Query } from "../api/client";
import { parseJson, stringifyJson } from "../api/json";
import { useSession } from "../api/session";

/** The present address with some query parameters changed. An empty value removes one. */
export function addressWith(changes: Query): string {
  const present = Object.fromEntries(new URLSearchParams(location.search));
  return withQuery(location.pathname, { ...present, ...changes });
}

/** State in the address. Setting it sends every list back to its first page. */
export function useQuery(name: string, absent = ""): [string, (value: string) => void] {
  const { query, route } = useLocation();
  const set = (value: string) => {
    const cursors = Object.keys(query).filter((key) => key.endsWith("_from"));
    const firstPages = Object.fromEntries(cursors.map((key) => [key, ""]));
    route(addressWith({ ...firstPages, [name]: value === absent ? "" : value }), true);
  };
  return [query[name] ?? absent, set];
}

const DRAFTS = "scg.draft.v1/";

const draftsOf = (user = "") => `${DRAFTS}${user}/`;

/** The keys in local storage that hold a user's unsent work. */
export function draftKeys(user: string): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(draftsOf(user)));
}

/** The user's unsent work, which outlasts a reload. Setting undefined discards it. */
export function useDraft<T>(name: string): [T | undefined, (value: T | undefined) => void] {
  const key = draftsOf(useSession().user?.name) + name;
  const read = () => {
    const text = localStorage.getItem(key);
    return text === null ? undefined : (parseJson(text) as T);
  };
  const [state, setState] = useState(() => ({ key, value: read() }));
  if (state.key !== key) Object.assign(state, { key, value: read() });
  const set = (value: T | undefined) => {
    setState({ key, value });
    localStorage.removeItem(key);
    try {
      if (value !== undefined) localStorage.setItem(key, stringifyJson(value));
    } catch {
      // Past the browser's quota, the draft lasts only as long as the page.
    }
  };
  return [state.value, set];
}
