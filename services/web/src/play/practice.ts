import { useLocation } from "preact-iso";
import { api, path, withQuery } from "../api/client";
import { useAction } from "../api/hooks";
import { ownsLab, useSession } from "../api/session";
import type { Fields } from "../value/values";
import type { Practice } from "./types";

export interface PracticePlan {
  against?: string | null;
  family?: string;
  game?: string;
  params?: Fields;
  propose?: boolean;
  cut?: number;
}

/** Starts a practice and opens its board. Only members practise, so it joins the lab if need be. */
export function useStartPractice(lab: string) {
  const { user, refresh } = useSession();
  const { route } = useLocation();
  return useAction(async (plan: PracticePlan) => {
    if (!ownsLab(user, lab) && !user?.member_of.includes(lab)) {
      await api.post(path`/labs/${lab}/join`);
      await refresh();
    }
    const { id } = await api.post<Practice>(path`/labs/${lab}/practice`, plan);
    // The address keeps what the practice does not, for playing another like it.
    const { game, propose, cut } = plan;
    route(withQuery(path`/play/practice/${id}`, { game, propose: propose || null, cut }));
  });
}
