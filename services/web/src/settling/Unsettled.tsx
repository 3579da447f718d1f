import { useLocation } from "preact-iso";
import { path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import { ownsLab, useSession } from "../api/session";
import { useFresh } from "../standings/live";
import { tournamentAddress } from "../standings/words";
import { Button, Notice, Problem, count } from "../ui";
import { useStart } from "./start";

/** How many of the lab's played claims are left to settle. Its owner can settle them. */
export function Unsettled({ lab }: { lab: string }) {
  const { route } = useLocation();
  const owns = ownsLab(useSession().user, lab);
  const left = useFresh(useApi<{ unsettled: number }>(path`/labs/${lab}/unsettled`)).data;
  const start = useStart();
  const settle = useAction(async () => {
    route(tournamentAddress(await start(path`/labs/${lab}/settlings`)));
  });
  if (!left?.unsettled) return null;
  const them = left.unsettled === 1 ? "it" : "them";
  return (
    <>
      <Notice>
        <div class="row spread">
          {count(left.unsettled, "played claim is", "played claims are")} left unsettled.{" "}
          {owns ? (
            <Button busy={settle.busy} onClick={settle.run}>
              Settle {them}
            </Button>
          ) : (
            `The lab's owner can settle ${them}.`
          )}
        </div>
      </Notice>
      <Problem error={settle.error} />
    </>
  );
}
