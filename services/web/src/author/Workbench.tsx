import "./author.css";
import { useLocation } from "preact-iso";
import { useMemo, useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import { Editor } from "../editor/Editor";
import { Button, Card, Field, Form, Select, sentence, useDraft } from "../ui";
import { TrialReport, luaProblems, playTrial, type Trial } from "./Trial";

interface WorkbenchProps {
  lab: string;
  /** Absent until the first push. */
  name?: string;
  /** What the editor shows when there is no draft. */
  stored: string;
  onPushed?: () => void;
}

export function Workbench({ lab, name, stored, onPushed }: WorkbenchProps) {
  const { route } = useLocation();
  const [draft, setDraft] = useDraft<string>(`avatar/${lab}/${name ?? ""}`);
  const source = draft ?? stored;
  const [newName, setNewName] = useState("");
  const house = useApi<{ avatars: { name: string }[] }>(path`/labs/${lab}/house`);
  const opponents = house.data?.avatars.map((avatar) => avatar.name) ?? [];
  const [chosen, setChosen] = useState<string>();
  const against = chosen ?? opponents[0] ?? "";
  const [trial, setTrial] = useState<Trial>();
  const [failed, setFailed] = useState<Pick<Trial, "source" | "log">>();
  const problems = useMemo(() => {
    const tried = [trial, failed].find((each) => each?.source === source);
    return tried ? luaProblems(tried.log) : [];
  }, [trial, failed, source]);

  const tryIt = useAction(async () => setTrial(await playTrial(lab, source, against, 10)));
  const push = useAction(async () => {
    const target = name ?? newName.trim();
    if (name === undefined) await refuseOwnName(lab, target);
    const avatar = path`/labs/${lab}/avatars/${target}`;
    const { refusal, warnings } = await api.put<{ refusal: string | null; warnings: string[] }>(
      `${avatar}?trial=only`,
      { source },
    );
    const log = refusal ?? warnings.join("\n\n");
    setFailed({ source, log });
    if (log && !confirm(`${sentence(log)}\n\nPush it anyway?`)) return;
    await api.put(`${avatar}?trial=off`, { source });
    if (name !== undefined) return onPushed?.();
    setDraft(undefined);
    route(avatar, true);
  });
  const discard = () => confirm("Discard your changes?") && setDraft(undefined);
  if (draft === stored) setDraft(undefined);

  return (
    <>
      <div class="split workbench">
        <Editor
          label="The avatar's source"
          language="lua"
          value={source}
          onValue={setDraft}
          problems={problems}
        />
        <div class="stack">
          <Card title="Try it">
            <Form action={tryIt} submit="Try">
              <Select
                label="Against"
                hint="Ten encounters, which count for nothing."
                options={[...opponents, ["", "a random player"]]}
                value={against}
                onValue={setChosen}
              />
            </Form>
          </Card>
          <Card title="Enter it">
            <Form action={push} submit="Push">
              {name === undefined && (
                <Field label="The avatar's name" required value={newName} onValue={setNewName} />
              )}
              <small>
                The lab's owner can read your source, and may publish it once the lab has gone long
                without a breakthrough.
              </small>
              {draft !== undefined && (
                <small>
                  Your changes are kept in this browser until you push them.{" "}
                  <Button kind="quiet" onClick={discard}>
                    Discard them
                  </Button>
                </small>
              )}
            </Form>
          </Card>
        </div>
      </div>
      {trial && <TrialReport trial={trial} />}
    </>
  );
}

/** A push under such a name would replace that avatar. */
async function refuseOwnName(lab: string, name: string): Promise<void> {
  const own = await api.get<{ avatars: { name: string }[] }>(path`/labs/${lab}/avatars`);
  if (own.avatars.some((avatar) => avatar.name === name))
    throw new Error(`you already have an avatar "${name}"; choose another name`);
}
