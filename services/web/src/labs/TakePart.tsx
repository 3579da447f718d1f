import type { ComponentChildren } from "preact";
import type { Profile } from "../account/ProfilePage";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import { isMember, useSession } from "../api/session";
import { Button, Card, Empty, Problem, SignedIn, useSignInAddress } from "../ui";
import { isMetalab, type Lab } from "./types";

function JoinButton(props: { lab: string; play?: boolean; onJoined?: () => void }) {
  const { refresh } = useSession();
  const join = useAction(async () => {
    await api.post(path`/labs/${props.lab}/join`, { play: props.play ?? false });
    await refresh();
    props.onJoined?.();
  });
  return (
    <>
      <Button kind={props.play ? "plain" : "primary"} busy={join.busy} onClick={() => join.run()}>
        {props.play ? "Enter in person" : "Join"}
      </Button>
      <Problem error={join.error} />
    </>
  );
}

/** Shows its children to the lab's members, and a way in to others. */
export function MembersOnly({ lab, children }: { lab: string; children: ComponentChildren }) {
  const { user } = useSession();
  if (!user || isMember(user, lab)) return <SignedIn>{children}</SignedIn>;
  return (
    <Empty>
      This page is for the lab's members. <JoinButton lab={lab} />
    </Empty>
  );
}

export function TakePart({ lab, onChange }: { lab: Lab; onChange: () => void }) {
  const { user } = useSession();
  const signIn = useSignInAddress();
  return (
    <Card title="Take part">
      {isMetalab(lab) && (
        <a class="button primary" href={path`/metalabs/${lab.name}`}>
          See whether its labs agree
        </a>
      )}
      {isMember(user, lab.name) ? (
        <Ways lab={lab} onChange={onChange} />
      ) : (
        <>
          <p class="muted">Members practise, play in tournaments, and enter programs that play.</p>
          {user ? (
            <JoinButton lab={lab.name} />
          ) : (
            <a class="button primary" href={signIn}>
              Sign in to join
            </a>
          )}
        </>
      )}
    </Card>
  );
}

function Ways({ lab, onChange }: { lab: Lab; onChange: () => void }) {
  const profile = useApi<Profile>(path`/users/${useSession().user?.name ?? ""}`);
  const entered = profile.data?.plays.some((played) => played.lab === lab.name);
  const onJoined = () => {
    profile.reload();
    onChange();
  };
  const stop = useAction(async () => {
    await api.delete(path`/labs/${lab.name}/person`);
    onJoined();
  });
  return (
    <>
      <a
        class={isMetalab(lab) ? "button" : "button primary"}
        href={path`/labs/${lab.name}/practice`}
      >
        Play a practice game
      </a>
      <a class="button" href={path`/labs/${lab.name}/new-avatar`}>
        Write an avatar
      </a>
      <Problem error={profile.error ?? stop.error} />
      {entered === false && <JoinButton lab={lab.name} play onJoined={onJoined} />}
      {entered && (
        <Button busy={stop.busy} onClick={() => stop.run()}>
          Stop playing in person
        </Button>
      )}
      <small role="status">
        {entered === false &&
          "Entered in person, you are paired in this lab's tournaments. That uses one of your entries."}
        {entered && (
          <>
            You are entered in person. Your games come to <a href="/inbox">your inbox</a>.
          </>
        )}
      </small>
    </>
  );
}
