import "./labs.css";
import { useLocation } from "preact-iso";
import { api, path } from "../api/client";
import { useAction, useApi, usePaged } from "../api/hooks";
import { mayOwnLabs, useSession } from "../api/session";
import type { LabSummary } from "../api/types";
import type { Match } from "../play/types";
import { Badge, Button, Empty, Loaded, Notice, Page, Pager, Problem, count } from "../ui";
import { SearchForm, SearchResults } from "./Search";

export default function LabsPage() {
  const { user } = useSession();
  const { words = "", formula = "" } = useLocation().query;
  return (
    <Page
      title="Labs"
      lead={
        <>
          A lab poses claims, and its scholars settle them by playing.{" "}
          <a href="/learn">Learn the game in two minutes</a>.
        </>
      }
      actions={
        mayOwnLabs(user) && (
          <a class="button" href="/new-lab">
            New lab
          </a>
        )
      }
    >
      {user && <Waiting />}
      {user?.invited_to.map((invitation) => (
        <Invitation key={invitation.lab} {...invitation} />
      ))}
      <SearchForm key={`${words}\n${formula}`} words={words} formula={formula} />
      {words || formula ? <SearchResults words={words} formula={formula} /> : <AllLabs />}
    </Page>
  );
}

function Waiting() {
  const inbox = useApi<{ matches: Match[] }>("/inbox", { limit: 20 });
  if (!inbox.data?.matches.some(({ prompts }) => prompts.length > 0)) return null;
  return (
    <Notice>
      <div class="row spread">
        <b>A game is waiting for you.</b>
        <a class="button primary" href="/inbox">
          Play now
        </a>
      </div>
    </Notice>
  );
}

function Invitation({ lab, owner }: { lab: string; owner: string }) {
  const { refresh } = useSession();
  const { route } = useLocation();
  const answer = useAction(async (accept: boolean) => {
    await (accept ? api.post(path`/labs/${lab}/join`) : api.delete(path`/me/invitations/${lab}`));
    await refresh();
    if (accept) route(path`/labs/${lab}`);
  });
  return (
    <Notice>
      <div class="row spread">
        <span>
          <b>
            {owner} invites you to {lab}.
          </b>{" "}
          If you accept, they see your full name and address.
        </span>
        <span class="row">
          <Button kind="primary" busy={answer.busy} onClick={() => answer.run(true)}>
            Accept
          </Button>
          <Button busy={answer.busy} onClick={() => answer.run(false)}>
            Decline
          </Button>
        </span>
      </div>
      <Problem error={answer.error} />
    </Notice>
  );
}

function AllLabs() {
  const { user } = useSession();
  const labs = usePaged<LabSummary>("/labs", "labs", { limit: 48 });
  return (
    <>
      <Loaded of={labs}>
        {(shown) =>
          shown.length === 0 ? (
            <Empty>
              No lab is open to you yet.{" "}
              {mayOwnLabs(user) && <a href="/new-lab">Start from a small one that works.</a>}
            </Empty>
          ) : (
            <div class="grid">
              {shown.map((lab) => (
                <LabCard key={lab.name} lab={lab} />
              ))}
            </div>
          )
        }
      </Loaded>
      <Pager of={labs} />
    </>
  );
}

function LabCard({ lab }: { lab: LabSummary }) {
  const { user } = useSession();
  const owned = user?.owns.includes(lab.name);
  return (
    <article class="card lab-card">
      <div class="row">
        <h2>
          <a href={path`/labs/${lab.name}`}>{lab.name}</a>
        </h2>
        {owned && <Badge tone="accent">yours</Badge>}
        {!owned && user?.member_of.includes(lab.name) && <Badge tone="good">joined</Badge>}
        {lab.visibility === "invitation" && <Badge>by invitation</Badge>}
      </div>
      <p>{lab.title || lab.family_names.join(", ")}</p>
      <small>
        {count(lab.scholar_count, "scholar")} · {count(lab.game_count, "game")} · by {lab.owner}
      </small>
    </article>
  );
}
