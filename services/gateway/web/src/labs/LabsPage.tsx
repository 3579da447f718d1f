import { path } from "../api/client";
import { usePaged } from "../api/hooks";
import type { LabSummary } from "../api/types";
import { Page, PagedTable } from "../ui";

export default function LabsPage() {
  const labs = usePaged<LabSummary>("/labs", "labs");
  return (
    <Page title="Labs">
      <PagedTable
        label="Labs"
        of={labs}
        columns={[
          { title: "Lab", cell: (lab) => <a href={path`/labs/${lab.name}`}>{lab.name}</a> },
          { title: "Games", numeric: true, cell: (lab) => lab.game_count },
        ]}
      />
    </Page>
  );
}
