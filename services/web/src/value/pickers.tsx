// Inputs for values that are picked, slid or drawn.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Json } from "../api/json";
import type { Domain } from "../formula/types";
import { Button, Field, count } from "../ui";
import { CnfView, Variable } from "./CnfView";
import { GraphView } from "./GraphView";
import { ring } from "./ring";
import { isDirected } from "./ValueView";
import { brief, marksOn, same, type Cnf, type Graph, type Scope } from "./values";

export interface InputProps {
  name: string;
  domain: Domain;
  scope: Scope;
  draft: Json;
  onDraft: (draft: Json) => void;
}

export const MOST_DRAWN_NODES = 24;

function picking({ domain, draft, onDraft }: InputProps) {
  const isSet = domain.type === "set" && !domain.members;
  const picked = isSet ? (Array.isArray(draft) ? draft : []) : draft === null ? [] : [draft];
  const has = (member: Json) => picked.some((other) => same(other, member));
  const toggle = (member: Json) => {
    if (!isSet) return onDraft(member);
    onDraft(has(member) ? picked.filter((other) => !same(other, member)) : [...picked, member]);
  };
  const tally = isSet && (
    <p class="muted" role="status">
      Picked: {picked.length}
      {domain.size !== undefined && ` of ${domain.size}`}
    </p>
  );
  return { picked, has, toggle, tally, member: isSet ? domain.of : domain };
}

/** One of `members`, or a set of them. */
export function Choices(
  props: InputProps & { members: Json[]; show?: (member: Json) => ComponentChildren },
) {
  const { has, toggle, tally, member: domain } = picking(props);
  return (
    <>
      <div class="value-choices" role="group" aria-label={props.name}>
        {props.members.map((member, index) => (
          <Button key={index} aria-pressed={has(member)} onClick={() => toggle(member)}>
            {props.show?.(member) ?? brief(member, 80, domain, props.scope)}
          </Button>
        ))}
      </div>
      {tally}
    </>
  );
}

/** A node, or a set of nodes, of the graph in the variable `ground`. */
export function NodePicker(props: InputProps & { graph: Graph; ground: string }) {
  const { name, scope, graph, ground } = props;
  const { picked, toggle, tally } = picking(props);
  const earlier = marksOn(ground, scope).filter((mark) => mark.name !== name);
  return (
    <>
      <p class="muted">
        Click {tally ? "nodes" : "a node"} of <span class="value-name">{ground}</span>
        {scope.labels[ground] && ` (${scope.labels[ground].name})`}.
      </p>
      <GraphView
        graph={graph}
        directed={isDirected(scope.domains[ground])}
        names={scope.labels[ground]?.nodes}
        marks={[...earlier, { name, members: picked.map(Number) }]}
        onNode={toggle}
      />
      {tally}
    </>
  );
}

export function VariableToggles(props: InputProps & { cnf: Cnf }) {
  const { picked, has } = picking(props);
  const members = Array.from({ length: props.cnf.variables }, (_, index) => index + 1);
  const show = (member: Json) => (
    <span>
      <Variable number={Number(member)} /> = {has(member) ? "true" : "false"}
    </span>
  );
  return (
    <>
      <Choices {...props} {...{ members, show }} />
      <CnfView cnf={props.cnf} truths={picked.map(Number)} />
    </>
  );
}

export function NumberInput({ name, domain: { type, low, high }, draft, onDraft }: InputProps) {
  const text = draft === null ? "" : String(draft);
  const bounds = [low !== undefined && `from ${low}`, high !== undefined && `up to ${high}`];
  return (
    <div class="value-number">
      <Field
        label={name}
        hint={[type === "int" ? "A whole number" : "A number", ...bounds].filter(Boolean).join(" ")}
        value={text}
        onValue={onDraft}
        autocomplete="off"
      />
      {typeof low === "number" && typeof high === "number" && (
        <input
          type="range"
          aria-label={`${name}, as a slider`}
          min={low}
          max={high}
          step={type === "int" ? 1 : 10 ** (Math.ceil(Math.log10(high - low || 1)) - 3)}
          value={Number(text || low) || 0}
          onInput={(event) => onDraft(event.currentTarget.value)}
        />
      )}
    </div>
  );
}

export function GraphDrawer({ domain, onDraft, graph }: InputProps & { graph: Graph }) {
  const [start, setStart] = useState<number>();
  const directed = isDirected(domain);
  const onNode = (end: number) => {
    setStart(start === undefined ? end : undefined);
    if (start === undefined || start === end) return;
    const others = graph.edges.filter(
      ([from, to]) => !(from === start && to === end) && (directed || from !== end || to !== start),
    );
    const isNew = others.length === graph.edges.length;
    onDraft({ ...graph, edges: isNew ? [...others, [start, end]] : others });
  };
  const resize = (nodes: number) => {
    setStart(undefined);
    const edges = graph.edges.filter(([from = 0, to = 0]) => from < nodes && to < nodes);
    onDraft({ nodes, edges });
  };
  return (
    <>
      <p class="muted" role="status">
        {start === undefined
          ? "Click two nodes to draw an edge, or to rub it out."
          : `From node ${start}: now click the other end.`}
      </p>
      <GraphView
        {...{ graph, directed, onNode }}
        layout={ring(graph.nodes)}
        marks={[{ name: "", members: start === undefined ? [] : [start] }]}
      />
      <div class="row">
        <Button disabled={graph.nodes >= MOST_DRAWN_NODES} onClick={() => resize(graph.nodes + 1)}>
          Add a node
        </Button>
        <Button disabled={graph.nodes === 0} onClick={() => resize(graph.nodes - 1)}>
          Remove a node
        </Button>
        <span class="muted">{count(graph.edges.length, "edge")}</span>
      </div>
    </>
  );
}
