// Where a reduction fails: its smallest case, drawn, and what other reductions say of its labs.
import "./metalabs.css";
import { path } from "../api/client";
import { ParamsAndMoves } from "../beliefs/Moves";
import { Badge, Card, count } from "../ui";
import { MAX_COUNTED, reductionAddress } from "./reductions";
import type { Reduction, SolvedClaim } from "./types";

function Solved({ lab, claim }: { lab: string; claim: SolvedClaim }) {
  return (
    <div class="stack">
      <p>
        In <a href={path`/labs/${lab}`}>{lab}</a>, {claim.family} is{" "}
        <Badge tone={claim.truth ? "good" : "bad"}>{String(claim.truth)}</Badge>
        {claim.moves.length > 0 &&
          ` by these moves of the ${claim.truth ? "verifier" : "falsifier"}:`}
      </p>
      <ParamsAndMoves lab={lab} claim={claim} moves={claim.moves} />
      {claim.reason && <p class="muted">One game ends: {claim.reason}</p>}
    </div>
  );
}

function Agreeing({ reduction }: { reduction: Reduction }) {
  const { agreeing, source_lab, target_lab, name } = reduction;
  const doubted = [source_lab, target_lab].find((own) => agreeing.every(({ lab }) => lab !== own));
  return (
    <Card title="Other reductions find nothing wrong">
      {agreeing.map((other, index) => (
        <p key={index}>
          {other.lab} agrees with {other.with} on {count(other.pairs, "pair")}
          {other.pairs === MAX_COUNTED && " or more"}, by{" "}
          <a href={reductionAddress({ metalab: other.metalab, name: other.reduction })}>
            {other.reduction}
          </a>
          .
        </p>
      ))}
      {doubted && (
        <p>
          If a definition is wrong, read those of <a href={path`/labs/${doubted}`}>{doubted}</a>,
          and {name} itself, first.
        </p>
      )}
    </Card>
  );
}

export function Diagnosis({ reduction }: { reduction: Reduction }) {
  const { smallest, misfits, working, source_lab, target_lab, agreeing } = reduction;
  return (
    <>
      {smallest && (
        <Card title="The smallest case found that conflicts">
          <p>
            Exact search decides both of these claims, so a definition or the reduction is wrong.
          </p>
          <div class="pair-sides">
            <Solved lab={source_lab} claim={smallest.source} />
            <Solved lab={target_lab} claim={smallest.target} />
          </div>
        </Card>
      )}
      {!smallest && misfits > 0 && (
        <p class="muted" role="status">
          Exact search {working ? "is looking for a" : "has found no"} small case that conflicts.
        </p>
      )}
      {agreeing.length > 0 && <Agreeing reduction={reduction} />}
    </>
  );
}
