import { useLocation } from "preact-iso";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import { useSession } from "../api/session";
import type { Game } from "../api/types";
import { outsideWords } from "../beliefs/Status";
import type { OutsideWord } from "../beliefs/types";
import { useFormulas } from "../formula/Formula";
import { useStartPractice } from "../play/practice";
import { Button, Card, Copyable, Loaded, Loading, Notice, Page, Problem, count } from "../ui";
import type { Scope } from "../value/values";
import { Replay } from "./Replay";
import type { Story } from "./types";
import { isUnopposed, seated } from "./unopposed";

type Stored = Game & { outdated_version?: number; replaces?: number; on_word_of?: OutsideWord };

function Like({ game }: { game: number }) {
  const route = path`/games/${game}/like`;
  const { data, reload } = useApi<{ likes: number; liked: boolean; may_like: boolean }>(route);
  const toggle = useAction(() => api.put(route, { liked: !data?.liked }).then(reload));
  if (!data?.may_like) return data?.likes ? <span>{count(data.likes, "like")}</span> : null;
  return (
    <>
      <Button aria-pressed={data.liked} busy={toggle.busy} onClick={toggle.run}>
        {data.liked ? "Liked" : "Like"} ({data.likes})
      </Button>
      <Problem error={toggle.error} />
    </>
  );
}

function Aside({ game: { id, lab, claim, outdated_version } }: { game: Stored }) {
  const { url } = useLocation();
  const { user } = useSession();
  const start = useStartPractice(lab);
  const practise = async () => {
    const { avatars } = await api.get<{ avatars: { name: string }[] }>(path`/labs/${lab}/house`);
    const against = (avatars.find(({ name }) => name === "expert") ?? avatars[0])?.name;
    await start.run({ against, family: claim?.family, params: claim?.params, game: "cag" });
  };
  const trying = useAction(practise);
  const isCurrent = claim && outdated_version === undefined;
  return (
    <Card title="Share this step">
      <Copyable label="A link to this step" text={location.origin + url} />
      <div class="row">
        <Like game={id} />
        {isCurrent && user && (
          <Button busy={trying.busy} onClick={trying.run}>
            Practise this claim
          </Button>
        )}
        {isCurrent && <a href={path`/labs/${lab}/claims/${claim.id}`}>The claim's evidence</a>}
      </div>
      <Problem error={trying.error ?? start.error} />
    </Card>
  );
}

function Told({ game }: { game: Stored }) {
  const story = useApi<Story>(game.claim && path`/games/${game.id}/story`);
  const labels =
    useApi<{ labels: Scope["labels"] }>(path`/games/${game.id}/labels`).data?.labels ?? {};
  const formulas = useFormulas(game.lab, game.outdated_version);
  // Only its story says what an unopposed game proves.
  if (isUnopposed(game) && game.claim && !story.data)
    return story.error ? <Problem error={story.error} /> : <Loading />;
  return (
    <Loaded of={formulas}>
      {({ declarations }) => (
        <Replay
          {...{ story, declarations, labels }}
          game={seated(game, story.data)}
          aside={<Aside game={game} />}
        >
          {game.settling && game.claim && (
            <p class="muted">
              This is a game of{" "}
              <a
                href={path`/labs/${game.lab}/claims/${game.claim.id}?settling=${game.tournament ?? ""}`}
              >
                the claim's settling
              </a>
              , in which the sides are fixed
              {game.verifier === game.falsifier && ", and an avatar's own two seats may meet"}. It
              is no evidence, and moves no strength.
            </p>
          )}
          {game.retired && (
            <p class="muted">
              The winner has since given up this position, so the game is evidence no longer.
            </p>
          )}
          {game.outdated_version !== undefined && (
            <Notice tone="warn">
              Version {game.outdated_version} of the lab judged this game. The lab has changed its
              meaning since, so it no longer counts.
            </Notice>
          )}
          {game.on_word_of && <Notice>{outsideWords(game.on_word_of)}</Notice>}
          {game.replaces !== undefined && (
            <p class="muted">
              These are the moves of{" "}
              <a href={path`/games/${game.replaces}`}>game {game.replaces}</a>, judged again.
            </p>
          )}
        </Replay>
      )}
    </Loaded>
  );
}

export default function GamePage({ id }: { id: string }) {
  const found = useApi<Stored>(path`/games/${id}`);
  const { lab, tournament, round } = found.data ?? {};
  const lead = lab && tournament && (
    <>
      <a href={path`/labs/${lab}/tournaments/${tournament}`}>Tournament {tournament}</a>, round{" "}
      {round}
    </>
  );
  return (
    <Page title={`Game ${id}`} lab={lab} lead={lead}>
      <Loaded of={found}>{(game) => <Told game={game} />}</Loaded>
    </Page>
  );
}
