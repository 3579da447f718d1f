// In a settling a person plays one short match after another, and is led from each to the next.
import { useEffect, useRef } from "preact/hooks";
import { path } from "../api/client";
import { useApi } from "../api/hooks";
import { useSession } from "../api/session";
import { usePolling } from "./hooks";
import type { Match } from "./types";

export const matchAddress = ({ id }: Match) => path`/play/${id}`;

/** The user's match in that tournament, if one waits for a move. */
export function useNextMatch(tournament: number | undefined): Match | undefined {
  const looks = useSession().user !== null && tournament !== undefined;
  const inbox = useApi<{ matches: Match[] }>(looks ? "/inbox" : null, { tournament });
  const next = inbox.data?.matches.find(({ prompts }) => prompts.length > 0);
  usePolling(inbox.reload, looks ? 1000 : null);
  return next;
}

/** It takes a click, since opening a prompt starts its clock. */
export function NextMatch({ tournament, focus }: { tournament: number; focus?: boolean }) {
  const next = useNextMatch(tournament);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (focus) link.current?.focus();
  }, [focus, next?.id]);
  if (!next) return null;
  return (
    <div>
      <a ref={link} class="button primary" href={matchAddress(next)}>
        {next.poll ? "Take your side" : "Play your next game"}
      </a>
    </div>
  );
}
