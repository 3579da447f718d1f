// A tournament that settles or challenges goes by claims, and not by rounds and pairings.
import { path } from "../api/client";
import { usePaged } from "../api/hooks";
import type { Claim } from "../api/types";
import { ClaimLink } from "../beliefs/ClaimLink";
import { useFresh } from "../standings/live";
import type { Tournament } from "../standings/types";
import { figure } from "../standings/words";
import { Card, Empty, PagedTable, count } from "../ui";
import { Outcome } from "./Outcome";
import { SettlingView } from "./SettlingCard";
import type { Settling } from "./types";

const ENDS = ["proved", "settled", "upheld", "unsettled"] as const;

export function Claims({ tournament, owns }: { tournament: Tournament; owns: boolean }) {
  const { id, lab, format, ended_at, settlings } = tournament;
  const listed = useFresh(
    usePaged<Settling & { claim: Claim }>(path`/tournaments/${id}/settlings`, "settlings"),
  );
  if (!settlings?.claims)
    return ended_at ? null : <Empty>The scholars are proposing the claims to settle.</Empty>;
  const only = settlings.claims === 1 ? listed.data?.[0] : undefined;
  if (only)
    return (
      <Card title={<ClaimLink lab={lab} claim={only.claim} />}>
        <SettlingView lab={lab} claim={only.claim.id} tournament={id} />
      </Card>
    );
  const ends = ENDS.filter((end) => settlings[end] > 0);
  return (
    <Card title={count(settlings.claims, "claim")}>
      {ends.length > 0 && (
        <p>{ends.map((end) => `${figure(settlings[end])} ${end}`).join(", ")}.</p>
      )}
      {owns || ended_at || format === "challenge" ? (
        <PagedTable
          of={listed}
          label="Claims"
          columns={[
            { title: "Claim", cell: ({ claim }) => <ClaimLink lab={lab} claim={claim} /> },
            { title: "Outcome", cell: (settling) => <Outcome of={settling} /> },
          ]}
        />
      ) : (
        <Empty>Positions and outcomes stay hidden until the tournament ends.</Empty>
      )}
    </Card>
  );
}
