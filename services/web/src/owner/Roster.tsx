import { useState } from "preact/hooks";
import { invitationAddress } from "../account/entering";
import { api, path, withQuery } from "../api/client";
import { useAction, usePaged } from "../api/hooks";
import type { Lab } from "../labs/types";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  Copyable,
  Form,
  Notice,
  PagedTable,
  Table,
  TextArea,
  count,
  download,
  useDraft,
} from "../ui";
import { FileField } from "./FileField";

const SHOWN_INVITATIONS = 50;

interface Person {
  name: string;
  full_name: string | null;
  email: string | null;
}

interface Imported {
  users: (Person & { created: boolean; invitation: string | null })[];
  csv: string;
}

/** The server shows a code once. This tab keeps it through a reload, and no longer. */
function useLastImport(lab: string): [Imported | null, (imported: Imported | null) => void] {
  const key = `scg.invitations.v1/${lab}`;
  const [imported, setImported] = useState(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") as Imported | null,
  );
  const keep = (next: Imported | null) => {
    setImported(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Past the browser's quota, they last only as long as the page.
      sessionStorage.removeItem(key);
    }
  };
  return [imported, keep];
}

function Invitations({
  lab,
  imported,
  close,
}: {
  lab: string;
  imported: Imported;
  close: () => void;
}) {
  const { users, csv } = imported;
  const invited = users.filter(({ invitation }) => invitation);
  const actions = (
    <>
      {invited.length > 0 && (
        <Button kind="primary" onClick={() => download(`${lab}-invitations.csv`, csv)}>
          Download invitations
        </Button>
      )}
      <Button onClick={close}>Close</Button>
    </>
  );
  return (
    <Card title="Invitations" actions={actions}>
      <Notice tone="good">
        Imported {count(users.length, "person", "people")}, with{" "}
        {count(invited.length, "invitation")}.{" "}
        {invited.length > 0 &&
          `Send each their link, or their code for ${location.origin}/signup. They are not shown again.`}
      </Notice>
      {invited.length > 0 && (
        <Table
          label="Invitations"
          rows={invited.slice(0, SHOWN_INVITATIONS)}
          columns={[
            { title: "User", cell: ({ name }) => name },
            { title: "E-mail", minor: true, cell: ({ email }) => email },
            {
              title: "Link",
              cell: ({ name, invitation }) => (
                <Copyable
                  label={`The link for ${name}`}
                  text={invitationAddress(invitation ?? "")}
                />
              ),
            },
          ]}
        />
      )}
      {invited.length > SHOWN_INVITATIONS && <small>The download has the rest.</small>}
    </Card>
  );
}

export function Roster({ lab: { name: lab } }: { lab: Lab }) {
  type Member = Person & { invited: boolean; scholars: string[] };
  const members = usePaged<Member>(path`/labs/${lab}/members`, "members");
  const asked = usePaged<{ name: string }>(path`/labs/${lab}/invitations`, "invitations");
  const [pasted = "", setPasted] = useDraft<string>(`roster/${lab}`);
  const [file, setFile] = useState<File>();
  const [again, setAgain] = useState(false);
  const [imported, setImported] = useLastImport(lab);
  const send = useAction(async () => {
    if (!file && !pasted.trim()) throw new Error("pick a file, or paste a table");
    const route = withQuery(path`/labs/${lab}/roster/file`, { invite_again: again });
    setImported(await api.post<Imported>(route, file ?? new Blob([pasted])));
    setFile(undefined);
    setPasted(undefined);
    members.reload();
    asked.reload();
  });
  return (
    <>
      {imported && <Invitations lab={lab} imported={imported} close={() => setImported(null)} />}
      <Card title="Import a roster">
        <Form action={send} submit="Import">
          <p class="muted">
            A table with a heading, and a column of user names, names or e-mail addresses. Each
            person becomes a member; if one line is wrong, nobody does.
          </p>
          {file ? (
            <p>
              <b>{file.name}</b>{" "}
              <Button kind="quiet" onClick={() => setFile(undefined)}>
                Remove
              </Button>
            </p>
          ) : (
            <>
              <FileField label="CSV file" onFiles={([picked]) => setFile(picked)} />
              <TextArea
                label="Or paste from a spreadsheet"
                placeholder={"user,name,email\ns01,First Student,s01@example.edu"}
                value={pasted}
                onValue={setPasted}
              />
            </>
          )}
          <Checkbox
            label="New codes for those who have not used theirs"
            value={again}
            onValue={setAgain}
          />
        </Form>
      </Card>
      {asked.data && asked.data.length > 0 && (
        <Card title="Yet to accept">
          <p class="muted">
            These accounts were not made by you, and may be other people's. Each is a member once
            its holder accepts, on the front page.
          </p>
          <PagedTable
            of={asked}
            label="Yet to accept"
            empty=""
            columns={[{ title: "User", cell: ({ name }) => name }]}
          />
        </Card>
      )}
      <Card title="Members">
        <PagedTable
          of={members}
          label="Members"
          empty="The lab has no members yet."
          columns={[
            {
              title: "User",
              cell: ({ name, invited }) => (
                <>
                  {name} {invited && <Badge>invited</Badge>}
                </>
              ),
            },
            { title: "Name", cell: ({ full_name }) => full_name },
            { title: "E-mail", minor: true, cell: ({ email }) => email },
            { title: "Scholars", cell: ({ scholars }) => scholars.join(", ") },
          ]}
        />
      </Card>
    </>
  );
}
