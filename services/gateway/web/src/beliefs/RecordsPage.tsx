import { path } from "../api/client";
import { usePaged } from "../api/hooks";
import { LabFrame } from "../labs/LabFrame";
import { Live, useFresh } from "../standings/live";
import { GameLink } from "../standings/words";
import { Card, Empty, Loaded, Pager, Time } from "../ui";
import { ClaimLink } from "./ClaimLink";
import { ParamsAndMoves } from "./Moves";
import { Status } from "./Status";
import type { ClaimRecord } from "./types";

function RecordCard({ lab, record }: { lab: string; record: ClaimRecord }) {
  const { claim, status, finder, found_at, game, witness } = record;
  return (
    <Card title={<ClaimLink lab={lab} claim={claim} />} actions={<Status status={status} />}>
      {game !== null && found_at !== null ? (
        <p>
          Found{" "}
          {finder && (
            <>
              by <b>{finder}</b>
            </>
          )}{" "}
          in <GameLink id={game} />, <Time at={found_at} />.
        </p>
      ) : (
        <p class="muted">Its witness is shown when its tournament has ended.</p>
      )}
      <ParamsAndMoves lab={lab} claim={claim} moves={witness ?? []} />
    </Card>
  );
}

function Records({ lab }: { lab: string }) {
  const route = path`/labs/${lab}/records`;
  const records = useFresh(usePaged<ClaimRecord>(route, "records", { limit: 6 }));
  return (
    <>
      <p class="muted">
        The strongest claims held true: the best known, which may not be the best.
      </p>
      <Loaded of={records}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>No record has been set yet.</Empty>
          ) : (
            rows.map((record) => <RecordCard key={record.claim.id} lab={lab} record={record} />)
          )
        }
      </Loaded>
      <Pager of={records} />
    </>
  );
}

export default function RecordsPage({ lab }: { lab: string }) {
  return (
    <LabFrame lab={lab} title="Records">
      {({ families }) =>
        families.some(({ optimisation }) => optimisation) ? (
          <Live lab={lab}>
            <Records lab={lab} />
          </Live>
        ) : (
          <Empty>
            This lab does not say when one claim is stronger than another, so it has no records.{" "}
            <a href={path`/labs/${lab}/beliefs?status=true`}>See what is held true</a>.
          </Empty>
        )
      }
    </LabFrame>
  );
}
