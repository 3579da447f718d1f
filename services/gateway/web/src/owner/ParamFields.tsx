import { useRef, useState } from "preact/hooks";
import { api, asError, path, withQuery } from "../api/client";
import { useAction } from "../api/hooks";
import type { Json } from "../api/json";
import type { Family } from "../labs/types";
import { Button, Field, Problem, TextArea } from "../ui";
import { FileField } from "./FileField";
import { isNumeric, type Given, type Upload } from "./params";

const GRAPHS = ["graph", "digraph", "dag"];
const FROM_FILES = [...GRAPHS, "cnf", "qbf"];

interface Reading {
  value: Json;
  hash: string;
  summary: string;
  nodes: string[] | null;
}

async function upload(lab: string, file: File, type: string, columns: string): Promise<Upload> {
  try {
    const route = withQuery("/readings", { type, columns });
    const { value, hash, summary, nodes } = await api.post<Reading>(route, file);
    await api.put(path`/labs/${lab}/labels/${hash}`, { name: file.name, nodes });
    return { name: file.name, summary, value };
  } catch (thrown) {
    throw new Error(`${file.name}: ${asError(thrown).message}`);
  }
}

interface FilesProps {
  lab: string;
  label: string;
  type: string;
  uploads: Upload[];
  onUploads: (uploads: Upload[]) => void;
}

function Files({ lab, label, type, uploads, onUploads }: FilesProps) {
  const [columns, setColumns] = useState("");
  const [reading, setReading] = useState("");
  const read = useAction(async (files: File[]) => {
    const added: Upload[] = [];
    for (const file of files) {
      setReading(file.name);
      added.push(await upload(lab, file, type, columns));
    }
    onUploads([...uploads, ...added]);
  });
  return (
    <div class="stack">
      <FileField label={label} multiple onFiles={read.run} />
      {read.busy && (
        <small role="status" aria-busy="true">
          Reading {reading}…
        </small>
      )}
      <Problem error={read.error} />
      {uploads.map((each, index) => (
        <small key={index}>
          <b>{each.name}</b>: {each.summary}{" "}
          <Button
            kind="quiet"
            aria-label={`Remove ${each.name}`}
            onClick={() => onUploads(uploads.filter((other) => other !== each))}
          >
            Remove
          </Button>
        </small>
      ))}
      {GRAPHS.includes(type) && (
        <details>
          <summary>Pick a table's columns</summary>
          <Field
            label="Columns"
            hint="Set this first, as in from,to."
            value={columns}
            onValue={setColumns}
          />
        </details>
      )}
    </div>
  );
}

interface ParamFieldsProps {
  lab: string;
  family: Family;
  given: Given;
  onGiven: (given: Given) => void;
}

export function ParamFields(props: ParamFieldsProps) {
  const { lab, family, given } = props;
  // A file is read while the user goes on typing, and must not undo that.
  const latest = useRef(props);
  latest.current = props;
  const field = ({ name, type, domain }: Family["params"][number]) => {
    const label = `${name} in ${domain}`;
    const entry = given[name];
    const set = (next: string | Upload[]) =>
      latest.current.onGiven({ ...latest.current.given, [name]: next });
    if (FROM_FILES.includes(type))
      return (
        <Files
          key={name}
          {...{ lab, label, type }}
          uploads={Array.isArray(entry) ? entry : []}
          onUploads={set}
        />
      );
    const common = { label, value: typeof entry === "string" ? entry : "", onValue: set };
    if (type.startsWith("algo")) return <TextArea key={name} {...common} />;
    const hint = isNumeric(type)
      ? "7, or 1..20, or a list: 1, 91, 97"
      : type === "string"
        ? "Text"
        : "As JSON";
    return <Field key={name} {...common} hint={hint} />;
  };
  if (family.params.length === 0) return null;
  return (
    <fieldset class="stack">
      <legend>Parameters</legend>
      <small>
        Scholars propose those that you leave empty. Several values, or files, are played in turn.
      </small>
      <div class="owner-fields">{family.params.map(field)}</div>
    </fieldset>
  );
}
