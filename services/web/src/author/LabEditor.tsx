import "./author.css";
import { useLocation } from "preact-iso";
import { useMemo, useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import { Editor } from "../editor/Editor";
import {
  Button,
  Card,
  Checkbox,
  Field,
  Form,
  Notice,
  Problem,
  count,
  useDraft,
  useQuery,
} from "../ui";
import { useCheck, type Check, type Files } from "./useCheck";

interface Version {
  /** 0 for a lab that is yet to be pushed. */
  version: number;
  files: Files;
}

interface Pushed {
  version: number;
  changed: boolean;
  games_to_rejudge: number;
}

const CLAIMS = "lab.scg";

const languageOf = (file: string) =>
  file.endsWith(".lua") ? "lua" : file.endsWith(".scg") ? "scg" : "text";

function differ(one: Files, other: Files, prefix = ""): boolean {
  const names = Object.keys({ ...one, ...other }).filter((file) => file.startsWith(prefix));
  return names.some((file) => one[file] !== other[file]);
}

export function LabEditor(props: { lab?: string; stored: Version; onPushed: () => void }) {
  const { lab, stored } = props;
  const { refresh } = useSession();
  const { route } = useLocation();
  // A draft keeps the version that it began from, so a push from elsewhere is not lost unseen.
  const [draft, setDraft] = useDraft<Version>(`lab/${lab ?? ""}`);
  const { version, files } = draft ?? stored;
  const setFiles = (changed: Files) => setDraft({ version, files: changed });
  const [newName = "", setNewName] = useDraft<string>("lab-name");
  const name = lab ?? newName.trim();
  const [asked, show] = useQuery("file", CLAIMS);
  const file = Object.hasOwn(files, asked) ? asked : CLAIMS;
  const check = useCheck(lab ?? "new-lab", files);
  const problems = useMemo(
    () => check.report?.problems.filter((problem) => problem.file === file),
    [check.report, file],
  );
  const [chosen, setChosen] = useState<boolean>();
  const withAvatars = chosen ?? (lab === undefined || differ(files, stored.files, "avatars/"));
  const [pushed, setPushed] = useState<Pushed>();

  const push = useAction(async () => {
    setPushed(undefined);
    const body = { files, with_avatars: withAvatars, base_version: version };
    const answer = await api.put<Pushed>(path`/labs/${name}`, body).finally(props.onPushed);
    if (lab !== undefined) return setPushed(answer);
    await refresh();
    setDraft(undefined);
    setNewName(undefined);
    route(path`/labs/${name}`, true);
  });
  if (draft && !differ(draft.files, stored.files)) setDraft(undefined);
  else if (draft && pushed && draft.version < pushed.version)
    setDraft({ ...draft, version: pushed.version });

  return (
    <div class="split">
      <div class="stack">
        <FileTabs files={files} file={file} onShow={show} onFiles={setFiles} />
        <Editor
          key={file}
          label={file}
          language={languageOf(file)}
          value={files[file] ?? ""}
          onValue={(text) => setFiles({ ...files, [file]: text })}
          problems={problems}
        />
      </div>
      <div class="stack">
        <Checker check={check} onShow={show} />
        <Card title="Push">
          {version < stored.version && (
            <Notice tone="warn">
              Version {stored.version} was pushed while you were editing version {version}.{" "}
              <Button kind="quiet" onClick={() => setDraft({ files, version: stored.version })}>
                Let mine replace it
              </Button>
            </Notice>
          )}
          <Form action={push} submit={lab === undefined ? "Open the lab" : "Push the changes"}>
            {lab === undefined && (
              <Field
                label="The lab's name"
                hint="Letters, digits, dots and dashes, as in take-away."
                required
                value={newName}
                onValue={setNewName}
              />
            )}
            <Checkbox label="Enter the files in avatars/" value={withAvatars} onValue={setChosen} />
            {lab !== undefined && (
              <small>
                If you change what the claims mean, earlier games count no longer until they are
                judged again.
              </small>
            )}
            {draft && (
              <small>
                Your changes are kept in this browser until you push them.{" "}
                <Button
                  kind="quiet"
                  onClick={() => confirm("Discard your changes?") && setDraft(undefined)}
                >
                  Discard them
                </Button>
              </small>
            )}
          </Form>
          {pushed && <PushedNotice lab={name} pushed={pushed} />}
        </Card>
      </div>
    </div>
  );
}

function PushedNotice({ lab, pushed }: { lab: string; pushed: Pushed }) {
  const { version, changed, games_to_rejudge: waiting } = pushed;
  return (
    <Notice tone="good">
      {changed ? `Version ${version} is pushed.` : `The files are those of version ${version}.`}
      {waiting > 0 && (
        <>
          {" "}
          <code>scg rejudge {lab}</code> judges {count(waiting, "earlier game")} again.
        </>
      )}
    </Notice>
  );
}

interface FileTabsProps {
  files: Files;
  file: string;
  onShow: (file: string) => void;
  onFiles: (files: Files) => void;
}

function FileTabs({ files, file, onShow, onFiles }: FileTabsProps) {
  const others = Object.keys(files).filter((name) => name !== CLAIMS);
  const add = () => {
    const name = prompt(
      "The file's name, such as lab.conf, model.lua or avatars/greedy.lua",
    )?.trim();
    if (!name) return;
    onFiles({ [name]: "", ...files });
    onShow(name);
  };
  const remove = () => {
    if (!confirm(`Remove ${file}?`)) return;
    onFiles(Object.fromEntries(Object.entries(files).filter(([name]) => name !== file)));
  };
  return (
    <div class="row spread">
      <div class="row lab-files" role="group" aria-label="Files">
        {[CLAIMS, ...others.sort()].map((name) => (
          <Button key={name} aria-pressed={name === file} onClick={() => onShow(name)}>
            {name}
          </Button>
        ))}
      </div>
      <div class="row">
        <Button kind="quiet" onClick={add}>
          Add a file
        </Button>
        {file !== CLAIMS && (
          <Button kind="quiet" onClick={remove}>
            Remove this file
          </Button>
        )}
      </div>
    </div>
  );
}

function Checker({ check, onShow }: { check: Check; onShow: (file: string) => void }) {
  const { report, error, pending } = check;
  return (
    <Card title="Checker" actions={pending && <small aria-busy="true">Checking…</small>}>
      <Problem error={error} />
      {report?.ok && (
        <Notice tone="good">
          No errors. The lab poses {report.families.map(({ name }) => name).join(", ") || "nothing"}
          .
        </Notice>
      )}
      {report?.ok === false && (
        <>
          <Notice tone="bad">{count(report.problems.length, "error")}</Notice>
          <ul class="lab-problems">
            {report.problems.map(({ file, line, column, message }, index) => (
              <li key={index}>
                <Button kind="quiet" onClick={() => onShow(file)}>
                  {[file, line, column].filter(Boolean).join(":")}
                </Button>{" "}
                {message}
              </li>
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}
