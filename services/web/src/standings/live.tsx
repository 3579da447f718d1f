// Keeps what a page shows in step with a lab, over one stream of events.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { useEvents, type Resource } from "../api/hooks";

const PAUSE_MS = 1500;

/** How often the lab has changed since the page opened. */
const Changes = createContext(0);

export function Live({ lab, children }: { lab: string; children: ComponentChildren }) {
  const event = JSON.stringify(useEvents(lab));
  const [changes, setChanges] = useState(0);
  const toldAt = useRef(performance.now());
  useEffect(() => {
    if (event === undefined) return;
    const tell = () => {
      toldAt.current = performance.now();
      setChanges((before) => before + 1);
    };
    const timer = setTimeout(tell, toldAt.current + PAUSE_MS - performance.now());
    return () => clearTimeout(timer);
  }, [event]);
  return <Changes.Provider value={changes}>{children}</Changes.Provider>;
}

/** Reloads the resource whenever the lab of the enclosing `<Live>` changes. */
export function useFresh<R extends Resource<unknown>>(resource: R): R {
  const changes = useContext(Changes);
  const seen = useRef(changes);
  const { reload } = resource;
  useEffect(() => {
    if (seen.current !== changes) reload();
    seen.current = changes;
  }, [changes, reload]);
  return resource;
}
