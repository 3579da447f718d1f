import { usePaged } from "../api/hooks";
import { ClaimLink } from "../beliefs/ClaimLink";
import { usePolling } from "../play/hooks";
import { Card, PagedTable } from "../ui";
import { StepIn } from "./Challenge";
import type { Defence } from "./types";

const DUTIES: Record<string, string> = {
  person: "You are called: your games come here, and you have 7 days to open each.",
  remote: "It is called, and has 7 days to connect.",
};

/** The challenges to verdicts for which the user's scholars stand. */
export function Defences() {
  const defences = usePaged<Defence>("/defences", "defences");
  usePolling(defences.reload, 5000);
  if (!defences.data?.length && !defences.cursor) return null;
  const duty = (defence: Defence) =>
    defence.called ? (
      (DUTIES[defence.kind] ?? "It is called, and plays by itself.")
    ) : (
      <StepIn defence={defence} onDone={defences.reload} />
    );
  return (
    <Card title="Verdicts to defend">
      <PagedTable
        of={defences}
        label="Verdicts to defend"
        columns={[
          { title: "Lab", minor: true, cell: ({ lab }) => lab },
          { title: "Claim", cell: ({ lab, claim }) => <ClaimLink {...{ lab, claim }} /> },
          { title: "Challenger", minor: true, cell: ({ challenger }) => challenger },
          { title: "Defender", cell: ({ scholar }) => scholar },
          { title: "Next", cell: duty },
        ]}
      />
    </Card>
  );
}
