import { path, requestText, withQuery } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import type { Lab } from "../labs/types";
import { countsVerdicts, useBoard } from "../standings/Leaderboard";
import { Live, useFresh } from "../standings/live";
import type { Tournament } from "../standings/types";
import { ScholarLink, figure, tournamentName } from "../standings/words";
import { Button, Notice, PagedTable, Problem, Select, count, download, useQuery } from "../ui";

function Gradebook({ lab }: { lab: string }) {
  const [tournament, setTournament] = useQuery("tournament");
  const listed = useFresh(
    useApi<{ tournaments: Tournament[] }>(path`/labs/${lab}/tournaments`, { limit: 200 }),
  );
  const options = new Map([["", "All of the lab's games"]]);
  for (const each of listed.data?.tournaments ?? [])
    options.set(String(each.id), tournamentName(each));
  if (!options.has(tournament)) options.set(tournament, `Tournament #${tournament}`);
  const chosen = listed.data?.tournaments.find(({ id }) => String(id) === tournament);

  const board = useBoard(lab, { tournament, roster: true, limit: 100 });
  const save = useAction(async () => {
    const csv = await requestText(
      "GET",
      withQuery(path`/labs/${lab}/leaderboard.csv`, { tournament }),
    );
    download(`${lab}-grades${tournament && `-${tournament}`}.csv`, csv);
  });
  return (
    <>
      <div class="row fields spread">
        <Select
          label="Grade on"
          value={tournament}
          onValue={setTournament}
          options={[...options]}
        />
        <Button kind="primary" busy={save.busy} onClick={() => save.run()}>
          Download grades
        </Button>
      </div>
      <Problem error={save.error} />
      {chosen?.ended_at === null && (
        <Notice tone="warn">It has not ended, so these are not final.</Notice>
      )}
      {chosen && chosen.void_games > 0 && (
        <Notice tone="warn">
          It has {count(chosen.void_games, "void game")}, which count for nobody. Mend the lab, and
          play again.
        </Notice>
      )}
      <PagedTable
        of={board}
        label="Grades"
        empty="The lab has no members yet."
        columns={[
          { title: "Rank", numeric: true, minor: true, cell: ({ rank }) => rank },
          { title: "User", cell: ({ user }) => user },
          { title: "Name", minor: true, cell: ({ full_name }) => full_name },
          {
            title: "Scholar",
            cell: ({ name, entered }) =>
              entered === false ? (
                <span class="muted">did not enter</span>
              ) : (
                <ScholarLink {...{ lab, name, tournament }} />
              ),
          },
          {
            title: "Passed",
            numeric: true,
            cell: (s) => `${figure(s.passed)} of ${figure(s.decided ?? s.encounters)}`,
          },
          {
            title: "Strength",
            numeric: true,
            minor: true,
            cell: (s) => s.rank !== null && s.strength.toFixed(3),
          },
        ]}
      />
      <small>
        {countsVerdicts(board)
          ? "A claim is passed by taking the winning side, and defending it against another user."
          : "An encounter is passed if it was played without a fault."}
      </small>
    </>
  );
}

export function Grades({ lab: { name } }: { lab: Lab }) {
  return (
    <Live lab={name}>
      <Gradebook lab={name} />
    </Live>
  );
}
