import { useLocation } from "preact-iso";
import { useEffect, useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import { isMember, useSession } from "../api/session";
import { matchAddress, useNextMatch } from "../play/NextMatch";
import { useFresh } from "../standings/live";
import { Button, Notice, Problem, Select, useSignInAddress } from "../ui";
import { useStart } from "./start";
import type { Defence } from "./types";

interface ChallengeProps {
  lab: string;
  claim: string;
  /** The verdict in force. */
  truth: boolean;
  onStarted: (tournament: number) => void;
}

const challengesRoute = (lab: string, claim: string) =>
  path`/labs/${lab}/claims/${claim}/challenges`;

/** A standing seat steps in by the request that would otherwise start a challenge. */
export function StepIn({ defence, onDone }: { defence: Defence; onDone: () => void }) {
  const { lab, claim, scholar } = defence;
  const start = useStart();
  const step = useAction(() =>
    start(challengesRoute(lab, claim.id), { name: scholar }).then(onDone),
  );
  return (
    <>
      <Button busy={step.busy} onClick={step.run}>
        Step in with {scholar}
      </Button>
      <Problem error={step.error} />
    </>
  );
}

/** The user's scholars that stand against a running challenge of this claim. */
function Defenders({ defences, onSteppedIn }: { defences: Defence[]; onSteppedIn: () => void }) {
  const [picked, setPicked] = useState("");
  const names = (of: Defence[]) => [...new Set(of.map(({ scholar }) => scholar))];
  const called = names(defences.filter((each) => each.called));
  const waiting = defences.filter((each) => !each.called);
  const next = waiting.find(({ scholar }) => scholar === picked) ?? waiting[0];
  if (defences.length === 0) return null;
  return (
    <Notice tone="warn">
      <div class="stack">
        A verdict that you stand for is challenged.{" "}
        {called.length > 0 && `Called to defend it: ${called.join(", ")}.`}
        {next && (
          <div class="row fields">
            {waiting.length > 1 && (
              <Select
                label="Defender"
                value={next.scholar}
                onValue={setPicked}
                options={names(waiting)}
              />
            )}
            <StepIn defence={next} onDone={onSteppedIn} />
          </div>
        )}
      </div>
    </Notice>
  );
}

function Ways({ lab, claim, onStarted }: ChallengeProps) {
  const { user, refresh } = useSession();
  const { route } = useLocation();
  const start = useStart();
  const own = useApi<{ avatars: { name: string; kind: string }[] }>(
    isMember(user, lab) ? path`/labs/${lab}/avatars` : null,
  );
  const listed = useFresh(useApi<{ defences: Defence[] }>("/defences"));
  const defences = listed.data?.defences.filter((each) => each.claim.id === claim) ?? [];
  const avatars = (own.data?.avatars ?? [])
    .filter(({ name, kind }) => kind !== "person" && !defences.some((d) => d.scholar === name))
    .map(({ name }) => name);
  const [picked, setPicked] = useState("");
  const avatar = avatars.includes(picked) ? picked : avatars[0];

  const [entered, setEntered] = useState<number>();
  const first = useNextMatch(entered);
  useEffect(() => first && route(matchAddress(first)), [first, route]);

  const inPerson = useAction(async () => {
    const { name } = await api.post<{ name: string }>(path`/labs/${lab}/join`, { play: true });
    await refresh();
    const { id } = await start(challengesRoute(lab, claim), { name });
    onStarted(id);
    setEntered(id);
  });
  const byAvatar = useAction(async () => {
    onStarted((await start(challengesRoute(lab, claim), { name: avatar })).id);
  });
  return (
    <>
      <Defenders defences={defences} onSteppedIn={listed.reload} />
      <div class="row fields">
        {!defences.some(({ kind }) => kind === "person") && (
          <Button kind="primary" busy={inPerson.busy} onClick={inPerson.run}>
            Challenge in person
          </Button>
        )}
        {avatar && avatars.length > 1 && (
          <Select label="Avatar" value={avatar} onValue={setPicked} options={avatars} />
        )}
        {avatar ? (
          <Button busy={byAvatar.busy} onClick={byAvatar.run}>
            Challenge with {avatar}
          </Button>
        ) : (
          <a class="button" href={path`/labs/${lab}/new-avatar`}>
            Write an avatar to do it
          </a>
        )}
      </div>
      <Problem error={inPerson.error ?? byAvatar.error ?? own.error} />
      <small>
        To challenge in person enters you in the lab, so its tournaments pair you too, until you
        stop that on <a href={path`/labs/${lab}`}>its page</a>.
      </small>
    </>
  );
}

export function Challenge(props: ChallengeProps) {
  const signIn = useSignInAddress();
  return (
    <>
      <p>
        <b>Do you think that it is {String(!props.truth)}?</b> Take that side, and put out all who
        stand against it: that overturns the verdict.
      </p>
      {useSession().user ? (
        <Ways {...props} />
      ) : (
        <div>
          <a class="button primary" href={signIn}>
            Sign in to challenge it
          </a>
        </div>
      )}
    </>
  );
}
