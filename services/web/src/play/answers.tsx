// The controls for each kind of prompt.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Json } from "../api/json";
import { ClaimName } from "../formula/ClaimName";
import { scopeOf, withValues, type Place } from "../formula/places";
import { TermView } from "../formula/Typeset";
import type { Declaration } from "../formula/types";
import { Button, count } from "../ui";
import { blank, mapFields, readDraft } from "../value/drafts";
import { ValueInput } from "../value/ValueInput";
import { Bindings } from "../value/ValueView";
import { brief, isRecord, type Fields, type Scope } from "../value/values";
import { Goal } from "./Goal";
import type { Sender } from "./hooks";
import type { Prompt, PromptKind } from "./types";

export interface AnswerProps {
  prompt: Prompt;
  declaration: Declaration;
  place?: Place;
  scope: Scope;
  draft: Json | undefined;
  onDraft: (draft: Json) => void;
  sender: Sender;
  /** The variables in view, and why the last answer did not count. */
  variables: ComponentChildren;
  trouble: ComponentChildren;
}

function Option(props: {
  sender: Sender;
  answer: Json;
  label: string;
  children: ComponentChildren;
}) {
  const { sender, answer, label, children } = props;
  const id = useId();
  return (
    <div class="play-option">
      <Button
        kind="primary"
        aria-describedby={id}
        busy={sender.busy}
        onClick={() => sender.run(() => answer)}
      >
        {label}
      </Button>
      <div id={id}>{children}</div>
    </div>
  );
}

function Submit(
  props: AnswerProps & { read: () => Json; label: string; children: ComponentChildren },
) {
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void props.sender.run(props.read);
  };
  return (
    <form class="stack" onSubmit={onSubmit}>
      {props.children}
      {props.trouble}
      <div>
        <Button type="submit" kind="primary" busy={props.sender.busy}>
          {props.label}
        </Button>
      </div>
    </form>
  );
}

function Position({ sender, variables, trouble }: AnswerProps) {
  return (
    <>
      {variables}
      <p>Is the claim true? You will have to defend your answer.</p>
      <div class="play-options">
        <Option sender={sender} answer="verifier" label="It is true">
          <small>Play as the verifier</small>
        </Option>
        <Option sender={sender} answer="falsifier" label="It is false">
          <small>Play as the falsifier</small>
        </Option>
      </div>
      {trouble}
    </>
  );
}

function Branch({ prompt, place, scope, sender, variables, trouble }: AnswerProps) {
  const verb = prompt.defends ? "Defend" : "Attack";
  return (
    <>
      {place && <Goal prompt={prompt} place={place} />}
      {variables}
      <div class="play-options">
        {["left", "right"].map((answer, index) => {
          const side = place?.sides?.[index];
          return (
            <Option key={answer} {...{ sender, answer }} label={`${verb} the ${answer} side`}>
              {side && <TermView term={withValues(side, scope.values, true)} />}
            </Option>
          );
        })}
      </div>
      {trouble}
    </>
  );
}

function Value(props: AnswerProps) {
  const { prompt, place, scope, draft, onDraft } = props;
  const name = place?.pick?.variable ?? "value";
  const domain = prompt.domain ?? place?.pick?.domain ?? { type: "string" };
  return (
    <Submit
      {...props}
      label="Play"
      read={() => readDraft(draft ?? blank(domain), domain, name, scope)}
    >
      {place && <Goal prompt={prompt} place={place} />}
      {props.variables}
      {prompt.hints && prompt.hints.length > 0 && (
        <details>
          <summary>Where the two labs disagree</summary>
          <ul>
            {prompt.hints.map((hint, index) => (
              <li key={index}>{brief(hint, 200)}</li>
            ))}
          </ul>
        </details>
      )}
      <ValueInput {...{ name, domain, scope, draft, onDraft }} />
    </Submit>
  );
}

/** Inputs for the parameters that the owner left open, and a way to read them. */
function openParams(props: AnswerProps, draft: Json | undefined, onDraft: (draft: Json) => void) {
  const { domains = {}, params = {} } = props.prompt;
  const drafts = mapFields(
    domains,
    (domain, name) => (isRecord(draft) ? draft[name] : params[name]) ?? blank(domain),
  );
  const scope = { ...props.scope, values: { ...props.scope.values, ...drafts } };
  const inputs = props.declaration.params.map(({ name }) => {
    const domain = domains[name];
    const change = (next: Json) => onDraft({ ...drafts, [name]: next });
    return (
      domain && (
        <ValueInput key={name} {...{ name, domain, scope }} draft={drafts[name]} onDraft={change} />
      )
    );
  });
  const read = () =>
    mapFields(domains, (domain, name) => readDraft(drafts[name], domain, name, scope));
  return { inputs, read };
}

function Records({ prompt: { family, records = [] } }: { prompt: Prompt }) {
  if (records.length === 0) return null;
  return (
    <details>
      <summary>The strongest claims that are held true</summary>
      <ul>
        {records.map((params, index) => (
          <li key={index}>
            <ClaimName claim={{ family, params }} />
          </li>
        ))}
      </ul>
    </details>
  );
}

function Propose(props: AnswerProps) {
  const { inputs, read } = openParams(props, props.draft, props.onDraft);
  return (
    <Submit {...props} label="Propose" read={read}>
      <p>
        Fill in the parameters. A good claim is one that you can settle, and your opponent cannot.
      </p>
      {props.variables}
      <Records prompt={props.prompt} />
      {inputs}
    </Submit>
  );
}

function Cut(props: AnswerProps) {
  const { draft, onDraft, prompt } = props;
  const drafts = Array.from({ length: prompt.size ?? 1 }, (_, index) =>
    Array.isArray(draft) ? (draft[index] ?? null) : null,
  );
  const offers = drafts.map((one, index) =>
    openParams(props, one, (next) => onDraft(drafts.map((old, at) => (at === index ? next : old)))),
  );
  return (
    <Submit {...props} label="Offer" read={() => offers.map(({ read }) => read())}>
      <p>Offer {count(offers.length, "claim")}. Your opponent picks the one that you play.</p>
      {props.variables}
      <Records prompt={prompt} />
      {offers.map(({ inputs }, index) => (
        <fieldset key={index} class="stack value-parts">
          <legend>Claim {index + 1}</legend>
          {inputs}
        </fieldset>
      ))}
    </Submit>
  );
}

function Choose({ prompt, declaration, scope, sender, trouble }: AnswerProps) {
  // The owner's parameters may be large, and need not be sent back.
  const withoutGiven = (claim: Fields) =>
    Object.fromEntries(
      Object.entries(claim).filter(([name]) => prompt.given?.[name] === undefined),
    );
  const named = { params: scope.values, labels: scope.labels };
  return (
    <>
      <p>Your opponent offers these. Pick the one that you are surest of, true or false.</p>
      {prompt.claims?.map((claim: Fields, index) => (
        <div key={index} class="stack value-parts">
          <Bindings scope={scopeOf(declaration, claim, named)} />
          <div>
            <Button busy={sender.busy} onClick={() => sender.run(() => withoutGiven(claim))}>
              Choose claim {index + 1}
            </Button>
          </div>
        </div>
      ))}
      {trouble}
    </>
  );
}

function Respond(props: AnswerProps) {
  const { prompt, declaration, sender, draft } = props;
  const { inputs, read } = openParams(props, draft, props.onDraft);
  return (
    <>
      {props.variables}
      <p>Your opponent says that this claim is true.</p>
      <div class="play-options">
        <Option sender={sender} answer="dispute" label="Dispute">
          <small>You must then refute it</small>
        </Option>
        <Option sender={sender} answer="agree" label="Agree">
          <small>You must then defend it</small>
        </Option>
      </div>
      {declaration.stronger && (
        <details open={draft !== undefined}>
          <summary>Strengthen it</summary>
          <Submit
            {...props}
            trouble={null}
            label="Strengthen"
            read={() => ({ strengthen: read() })}
          >
            <p>
              Make a stronger claim, and defend that. Yours is stronger than the <i>other</i> if{" "}
              <TermView term={declaration.stronger} />.
            </p>
            <Records prompt={prompt} />
            {inputs}
          </Submit>
        </details>
      )}
      {props.trouble}
    </>
  );
}

export const ANSWERS: Record<PromptKind, (props: AnswerProps) => preact.JSX.Element> = {
  propose: Propose,
  cut: Cut,
  choose: Choose,
  position: Position,
  respond: Respond,
  branch: Branch,
  value: Value,
};
