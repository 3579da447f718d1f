// Why a pair does not fit, and which side to doubt.
import "./metalabs.css";
import { path } from "../api/client";
import { ownsLab, useSession } from "../api/session";
import type { Claim } from "../api/types";
import { ClaimLink } from "../beliefs/ClaimLink";
import { Status, heldVerdict } from "../beliefs/Status";
import { GameLink, GameLinks, figure } from "../standings/words";
import { Badge, Card, Notice, sentence } from "../ui";
import type { Lift, Pair, Reduction, SideEvidence } from "./types";

interface Side {
  lab: string;
  claim: Claim;
  status: string;
  evidence: SideEvidence;
}

function sideOf(pair: Pair, end: "source" | "target"): Side | undefined {
  const [claim, lab, status] = [pair[end], pair[`${end}_lab`], pair[`${end}_status`]];
  const evidence = pair[`${end}_evidence`];
  return claim && lab && status && evidence ? { lab, claim, status, evidence } : undefined;
}

const isProved = ({ status }: Side) => status.startsWith("proved");
const supportOf = ({ status, evidence }: Side) => evidence[heldVerdict(status) ? "for" : "against"];

function SideView({ side: { lab, claim, status, evidence } }: { side: Side }) {
  return (
    <div class="stack">
      <p>
        In <a href={path`/labs/${lab}`}>{lab}</a>: <Status of={{ status }} />
      </p>
      <p>
        <ClaimLink lab={lab} claim={claim} />
      </p>
      <p class="muted">
        Evidence: {figure(evidence.for)} for, {figure(evidence.against)} against.{" "}
        {evidence.games.length > 0 && (
          <>
            See <GameLinks ids={evidence.games} />.
          </>
        )}
      </p>
    </div>
  );
}

function Advice({ left, right }: { left: Side; right: Side }) {
  const { user } = useSession();
  if (isProved(left) && isProved(right))
    return (
      <>
        Both are proved, so the reduction, or one of the labs, does not say what was meant. Read the
        two proofs.
      </>
    );
  const byProof = isProved(left) !== isProved(right);
  if (!byProof && supportOf(left) === supportOf(right))
    return <>Neither is proved, and both have as much evidence. Play both, or the reduction.</>;
  const weaker = (byProof ? isProved(right) : supportOf(left) < supportOf(right)) ? left : right;
  return (
    <>
      The {weaker === left ? "first" : "second"} claim, in {weaker.lab},{" "}
      {byProof ? "is only believed" : "has the thinner evidence"}. Doubt it first, then the
      reduction.{" "}
      {ownsLab(user, weaker.lab) && (
        <a href={path`/labs/${weaker.lab}/manage/start?claims=pending`}>Have it played again</a>
      )}
    </>
  );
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
      <Notice tone="warn">
        <Advice left={left} right={right} />
      </Notice>
    </Card>
  );
}
