// Why a pair does not fit, and what to do about it.
import "./metalabs.css";
import { path } from "../api/client";
import { ownsLab, useSession } from "../api/session";
import type { Claim } from "../api/types";
import { ClaimLink } from "../beliefs/ClaimLink";
import { Status, heldVerdict } from "../beliefs/Status";
import { GameLink, GameLinks } from "../standings/words";
import { Badge, Card, Notice, sentence } from "../ui";
import type { Lift, Pair, Reduction, SideEvidence } from "./types";

interface Side extends SideEvidence {
  lab: string;
  claim: Claim;
  unsettled: string | null;
}

function sideOf(pair: Pair, end: "source" | "target"): Side | undefined {
  const [claim, lab, evidence] = [pair[end], pair[`${end}_lab`], pair[`${end}_evidence`]];
  const unsettled = pair[`${end}_unsettled`];
  return claim && lab && evidence ? { ...evidence, lab, claim, unsettled } : undefined;
}

function SideView({ side }: { side: Side }) {
  const { lab, claim, status, grounds, games, solved, unsettled } = side;
  const { user } = useSession();
  return (
    <div class="stack">
      <p>
        In <a href={path`/labs/${lab}`}>{lab}</a>: <Status of={side} />
      </p>
      <p>
        <ClaimLink lab={lab} claim={claim} />
      </p>
      {solved !== null && solved !== heldVerdict(status) && (
        <p>Exact search finds it {String(solved)}, so this crowd is wrong.</p>
      )}
      {games.length > 0 && (
        <p class="muted">
          See <GameLinks ids={games} />.
        </p>
      )}
      {unsettled && <p class="muted">Settling has left it as it was: {unsettled}.</p>}
      {grounds === "belief" && ownsLab(user, lab) && (
        <a href={path`/labs/${lab}/manage/start?format=settle&claims=pending`}>
          Settle it in {lab}
        </a>
      )}
    </div>
  );
}

function causeWords({ cause, status }: Pair, sides: Side[]): string {
  const wrong = "so a definition or the reduction is wrong.";
  if (cause === "crowd") return "A crowd is wrong. It needs a scholar who can win the other side.";
  if (cause === null)
    return "A crowd, a definition or the reduction is wrong. Settle both sides to tell which.";
  if (status === "refuted") return `Both are proved, ${wrong}`;
  return sides.every(({ solved }) => solved !== null)
    ? `Exact search agrees with both. Each crowd is right by its own lab, ${wrong}`
    : `Both sides are settled. Each crowd is right by its own lab, as far as anybody in it knows, ${wrong}`;
}

export function Lifts({ lifts }: { lifts: Lift[] }) {
  return (
    <>
      {lifts.map(({ status, reason, from_game, game }, index) => (
        <p key={index} class="muted">
          The moves of <GameLink id={from_game} /> were lifted
          {status === "proof" && game !== null && (
            <>
              {" "}
              to a proof, <GameLink id={game} />.
            </>
          )}
          {status === "legal" && ", and are legal."}
          {status === "fault" && `, with a fault. ${sentence(reason ?? "")}`}
        </p>
      ))}
    </>
  );
}

export function Conflict({ pair, reduction }: { pair: Pair; reduction?: Reduction }) {
  const sides = [sideOf(pair, "source"), sideOf(pair, "target")];
  const [left, right] = reduction?.source_is_left === false ? sides.reverse() : sides;
  if (!left || !right) return null;
  return (
    <Card
      title={`${pair.reduction} does not fit`}
      actions={<Badge tone="bad">{pair.status}</Badge>}
    >
      <p>
        It says that{" "}
        {reduction?.relation === "implies"
          ? "if the first claim is true, so is the second"
          : "these two claims are both true or both false"}
        . But the first is held {String(heldVerdict(left.status))}, and the second{" "}
        {String(heldVerdict(right.status))}.
      </p>
      <div class="pair-sides">
        <SideView side={left} />
        <SideView side={right} />
      </div>
      <Lifts lifts={pair.lifts} />
      <Notice tone="warn">{causeWords(pair, [left, right])}</Notice>
    </Card>
  );
}
