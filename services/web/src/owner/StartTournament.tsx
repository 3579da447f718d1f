import { useLocation } from "preact-iso";
import { api, path } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import type { Lab } from "../labs/types";
import type { Tournament } from "../standings/types";
import { tournamentAddress } from "../standings/words";
import { Card, Field, Form, Loaded, Notice, Select, count, useDraft, useQuery } from "../ui";
import { ParamFields } from "./ParamFields";
import { familyOf } from "./params";
import {
  BLANK_PLAN,
  newKey,
  optionsOf,
  pick,
  requestOf,
  type ClaimSource,
  type Format,
  type Plan,
  type TextKey,
} from "./plan";

const ENTRANTS = [
  ["", "Everyone; in an exam on hidden claims, what was handed in"],
  ["handed-in", "Avatars that were handed in"],
  ["all", "Everyone"],
  ["avatars", "Avatars"],
  ["hosted", "Hosted avatars"],
  ["people", "People"],
] as const;

const GAMES = [
  ["", "The lab's own"],
  ["cag", "Contradiction-agreement"],
  ["binary", "Binary"],
] as const;

interface Formats {
  formats: Format[];
  claims: ClaimSource[];
}

function PlanForm({ lab, formats, claims }: Formats & { lab: Lab }) {
  const { route } = useLocation();
  const [draft = BLANK_PLAN, setDraft] = useDraft<Plan>(`tournament/${lab.name}`);
  const [linked, setLinked] = useQuery("claims");
  const [linkedFormat, setLinkedFormat] = useQuery("format");
  const house = useApi<{ avatars: { name: string; private: boolean }[] }>(
    path`/labs/${lab.name}/house`,
  );
  const hosts = (house.data?.avatars ?? [])
    .sort((a, b) => Number(b.private) - Number(a.private))
    .map(({ name }) => name);

  const format = pick(formats, linkedFormat, draft.format);
  const sources = claims.filter(({ name }) => format.claims.includes(name));
  const source = pick(sources, linked, draft.claims);
  const takes = (option: TextKey) => format.options.includes(option);
  const plan: Plan = {
    ...draft,
    format: format.name,
    claims: source.name,
    against: hosts.find((name) => name === draft.against) ?? hosts[0],
  };
  const family = familyOf(lab.families, plan.family);
  const change = (changes: Partial<Plan>) => {
    setDraft({ ...plan, ...changes, key: undefined });
    if (linked) setLinked("");
    if (linkedFormat) setLinkedFormat("");
  };
  const bind = (name: TextKey) => ({
    value: plan[name] ?? "",
    onValue: (value: string) => change({ [name]: value }),
  });
  const counter = (name: TextKey) => ({
    ...bind(name),
    type: "number",
    min: 1,
    placeholder: "automatic",
  });

  const start = useAction(async () => {
    if (!family) throw new Error("the lab has no claim to play");
    if (takes("against") && !plan.against)
      throw new Error("a gauntlet is played against an avatar of yours; add one under Avatars");
    const keyed = { ...plan, key: plan.key ?? newKey() };
    setDraft(keyed);
    const started = await api.post<Tournament>(
      path`/labs/${lab.name}/tournaments`,
      requestOf(keyed, format, source, family),
    );
    setDraft(undefined);
    route(tournamentAddress(started));
  });

  return (
    <Card title="New tournament">
      {lab.scholar_count < 2 && (
        <Notice tone="warn">
          The lab has {count(lab.scholar_count, "scholar")}, and a tournament needs two when it
          starts.
        </Notice>
      )}
      <Form action={start} submit={plan.at || plan.deadline ? "Schedule" : "Start"}>
        <div class="owner-fields">
          <Select
            label="Format"
            {...bind("format")}
            options={optionsOf(formats)}
            hint={format.summary}
          />
          {takes("against") && <Select label="Against" {...bind("against")} options={hosts} />}
          {takes("rounds") && <Field label="Rounds" {...counter("rounds")} />}
          {takes("cycles") && (
            <Field
              label="Cycles"
              {...counter("cycles")}
              placeholder="1"
              hint="How often each two meet."
            />
          )}
          {takes("encounters") && (
            <Field
              label="Encounters"
              {...counter("encounters")}
              max={1000}
              hint="In each match. Even, if scholars propose."
            />
          )}
          <Select label="Entrants" {...bind("entrants")} options={ENTRANTS} />
          <Select
            label="Claims"
            {...bind("claims")}
            options={optionsOf(sources)}
            hint={source.summary}
          />
          {family && source.takes_params && lab.families.length > 1 && (
            <Select
              label="Family"
              value={family.name}
              options={lab.family_names}
              onValue={(name) => change({ family: name, given: {} })}
            />
          )}
        </div>
        {family && source.takes_params && (
          <ParamFields
            lab={lab.name}
            family={family}
            given={plan.given}
            onGiven={(given) => change({ given })}
          />
        )}
        <fieldset class="stack">
          <legend>Optional</legend>
          <small>Times are in {Intl.DateTimeFormat().resolvedOptions().timeZone}.</small>
          <div class="owner-fields">
            <Field
              label="Deadline"
              type="datetime-local"
              {...bind("deadline")}
              hint="Avatars play as they were then. It starts no earlier."
            />
            <Field label="Start time" type="datetime-local" {...bind("at")} />
            {takes("game") && <Select label="Game" {...bind("game")} options={GAMES} />}
            <Field label="Seed" inputMode="numeric" placeholder="random" {...bind("seed")} />
          </div>
        </fieldset>
      </Form>
    </Card>
  );
}

export function StartTournament({ lab }: { lab: Lab }) {
  return (
    <Loaded of={useApi<Formats>("/formats")}>
      {(listed) => <PlanForm lab={lab} {...listed} />}
    </Loaded>
  );
}
