import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { useQuery } from "../ui/state";
import { API, ApiError, api, asError, path, withQuery, type Query } from "./client";
import type { LabEvent } from "./types";

const RETRY_MS = 2000;

export interface Resource<T> {
  data?: T;
  error?: Error;
  /** Fetches again. The data stays in view meanwhile. */
  reload: () => void;
}

/** GETs a route, or nothing for null, and tries again for as long as the server is away. */
export function useApi<T>(route: string | null, query?: Query): Resource<T> {
  const url = route === null ? null : withQuery(route, query);
  const [state, setState] = useState<{ url?: string; data?: T; error?: Error }>({});
  const refetch = useRef(() => {});

  useEffect(() => {
    if (url === null) return;
    const abort = new AbortController();
    let timer: number | undefined;
    // Reloads queue behind the request under way, so a stream of them cannot starve it.
    let wanted = 0;
    const load = async () => {
      clearTimeout(timer);
      if (wanted++ > 0) return;
      try {
        setState({ url, data: await api.get<T>(url, undefined, abort.signal) });
      } catch (thrown) {
        if (abort.signal.aborted) return;
        const passing = thrown instanceof ApiError && thrown.passing;
        if (passing) timer = setTimeout(load, RETRY_MS);
        setState((old) => ({
          ...(passing && old.url === url && old),
          url,
          error: asError(thrown),
        }));
      }
      const again = wanted > 1;
      wanted = 0;
      if (again) void load();
    };
    refetch.current = load;
    void load();
    return () => {
      abort.abort();
      clearTimeout(timer);
      refetch.current = () => {};
    };
  }, [url]);

  const reload = useCallback(() => refetch.current(), []);
  return state.url === url ? { data: state.data, error: state.error, reload } : { reload };
}

export interface Paged<T> extends Resource<T[]> {
  /** The query parameter of the page's address that holds the cursor. */
  parameter: string;
  cursor: string;
  next: string | null;
}

/** One page of the list `key`. Its cursor is in the address, so Reload and Back keep the place. */
export function usePaged<T>(route: string | null, key: string, query?: Query): Paged<T> {
  const parameter = `${key}_from`;
  const [cursor] = useQuery(parameter);
  const { data, ...rest } = useApi<Record<string, unknown>>(route, { limit: 50, ...query, cursor });
  const next = data?.next == null ? null : String(data.next);
  return { ...rest, data: data?.[key] as T[] | undefined, parameter, cursor, next };
}

/** The lab's latest event. The stream is closed in a hidden tab: a browser has few connections. */
export function useEvents(lab: string | null): LabEvent | undefined {
  const [event, setEvent] = useState<LabEvent>();
  useEffect(() => {
    if (lab === null) return;
    let source: EventSource | undefined;
    let timer: number | undefined;
    const close = () => {
      clearTimeout(timer);
      source?.close();
    };
    const open = () => {
      close();
      if (document.hidden) return;
      source = new EventSource(API + path`/labs/${lab}/events`);
      source.addEventListener("lab", ({ data }) => setEvent(JSON.parse(data) as LabEvent));
      // EventSource itself gives up for good on a 502 or 503.
      source.onerror = () => {
        close();
        timer = setTimeout(open, RETRY_MS);
      };
    };
    open();
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      close();
    };
  }, [lab]);
  return event?.lab === lab ? event : undefined;
}

export interface Action<A extends unknown[]> {
  run: (...args: A) => Promise<void>;
  busy: boolean;
  error?: Error;
}

/** Something that the user sets off. It runs once at a time, and keeps what it throws. */
export function useAction<A extends unknown[]>(act: (...args: A) => Promise<unknown>): Action<A> {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  const run = async (...args: A) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await act(...args);
      setState({ busy: false });
    } catch (thrown) {
      setState({ busy: false, error: asError(thrown) });
    }
    running.current = false;
  };
  return { ...state, run };
}
