import { useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import type { Claim } from "../api/types";
import { ClaimName } from "../formula/ClaimName";
import type { Lab } from "../labs/types";
import {
  Button,
  Card,
  Checkbox,
  Form,
  Loaded,
  Problem,
  Select,
  Table,
  count,
  useDraft,
} from "../ui";
import { ParamFields } from "./ParamFields";
import { familyOf, readParams, type Given } from "./params";

const FIRST_SHOWN = 50;

type PosedClaim = Pick<Claim, "family" | "params"> & { hidden: boolean };

function PosedList({
  lab,
  claims,
  reload,
}: {
  lab: Lab;
  claims: PosedClaim[];
  reload: () => void;
}) {
  const [draft = {}, setDraft] = useDraft<{ family?: string; given?: Given }>(`posed/${lab.name}`);
  const [hideNew, setHideNew] = useState(true);
  const [most, setMost] = useState(FIRST_SHOWN);
  const family = familyOf(lab.families, draft.family);
  const hidden = claims[0]?.hidden ?? hideNew;

  const pose = async (kept: PosedClaim[], hide: boolean, ...added: object[]) => {
    const list = [...kept.map(({ family, params }) => ({ family, params })), ...added];
    await api.put(path`/labs/${lab.name}/posed`, { claims: list, hidden: hide });
    setHideNew(hide);
    reload();
  };
  const change = useAction(pose);
  const add = useAction(async () => {
    if (!family) return;
    await pose(claims, hidden, { family: family.name, ...readParams(family, draft.given ?? {}) });
    setDraft({ family: family.name });
  });
  const remove = (claim: PosedClaim) =>
    change.run(
      claims.filter((other) => other !== claim),
      hidden,
    );

  const actions = claims.length > 0 && (
    <>
      <a class="button" href={path`/labs/${lab.name}/manage/start?claims=posed`}>
        Play them
      </a>
      <Button kind="danger" onClick={() => confirm("Empty the list?") && change.run([], hidden)}>
        Remove all
      </Button>
    </>
  );
  return (
    <>
      <Card title="Pose claims">
        <Form action={add} submit="Add to the list">
          <p class="muted">
            Grade only on claims that you pose: a scholar who proposes its own can keep to what it
            knows.
          </p>
          {family && lab.families.length > 1 && (
            <div class="owner-fields">
              <Select
                label="Family"
                value={family.name}
                options={lab.family_names}
                onValue={(name) => setDraft({ family: name })}
              />
            </div>
          )}
          {family && (
            <ParamFields
              lab={lab.name}
              family={family}
              given={draft.given ?? {}}
              onGiven={(given) => setDraft({ ...draft, given })}
            />
          )}
        </Form>
      </Card>
      <Card title={count(claims.length, "posed claim")} actions={actions}>
        <Checkbox
          label="Hide them until their tournament ends"
          value={hidden}
          onValue={(hide) => change.run(claims, hide)}
        />
        <Problem error={change.error} />
        <Table
          label="Posed claims"
          rows={claims.slice(0, most)}
          empty="The list is empty."
          columns={[
            { title: "Claim", cell: (claim) => <ClaimName claim={claim} /> },
            {
              title: "Change",
              numeric: true,
              cell: (claim) => (
                <Button kind="quiet" onClick={() => remove(claim)}>
                  Remove
                </Button>
              ),
            },
          ]}
        />
        {claims.length > most && <Button onClick={() => setMost(most + 200)}>More claims</Button>}
      </Card>
    </>
  );
}

export function Posed({ lab }: { lab: Lab }) {
  // The list has at most 1,000 claims, and is replaced whole.
  const posed = useApi<{ claims: PosedClaim[] }>(path`/labs/${lab.name}/posed`, { limit: 1000 });
  return (
    <Loaded of={posed}>
      {({ claims }) => <PosedList lab={lab} claims={claims} reload={posed.reload} />}
    </Loaded>
  );
}
