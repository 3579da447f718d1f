import type { ComponentChildren } from "preact";
import { path } from "../api/client";
import { useApi, type Resource } from "../api/hooks";
import { Loaded } from "../ui";
import { needsBrackets, part, subterms, withDefinitions } from "./terms";
import { OPERATORS, functionTex, headTex, memberTex, tex } from "./tex";
import type { Declaration, Formulas, Side, Term } from "./types";
import { TermView, Tex } from "./Typeset";
import { Words } from "./Words";

/** The term at which play stands, and the side that moves or has won there. */
export interface Lit {
  term: Term;
  side: Side;
}

export function useFormulas(lab: string | undefined, version?: number): Resource<Formulas> {
  return useApi(lab === undefined ? null : path`/labs/${lab}/formulas`, { version });
}

/** A family as mathematics and in words; with `definitions`, also what it calls. */
export function Formula(props: { lab: string; family: string; definitions?: boolean }) {
  return (
    <Loaded of={useFormulas(props.lab)}>
      {({ declarations }) => {
        const [family, ...used] = withDefinitions(declarations, props.family);
        if (!family) return null;
        return (
          <div class="stack">
            <DeclarationView declaration={family} />
            <InWords declaration={family} />
            {props.definitions && <Definitions declarations={used} />}
          </div>
        );
      }}
    </Loaded>
  );
}

export function InWords({ declaration: { kind, body } }: { declaration: Declaration }) {
  if (!body) return null;
  return (
    <p class="muted formula-words">
      In words: {kind === "reduce" && "whatever the parameters, "}
      <Words term={body} />.
    </p>
  );
}

export function Definitions(props: { declarations: Declaration[]; open?: boolean }) {
  const { declarations, open } = props;
  if (declarations.length === 0) return null;
  return (
    <details open={open}>
      <summary>Definitions: {declarations.map(({ name }) => name).join(", ")}</summary>
      {declarations.map((declaration) => (
        <DeclarationView key={declaration.name} declaration={declaration} />
      ))}
    </details>
  );
}

export function DeclarationView({ declaration, lit }: { declaration: Declaration; lit?: Lit }) {
  const { name, kind, params, guard, result, body } = declaration;
  const ranges = params.map((param) => memberTex(param.name, param.term));
  const brackets = [...ranges, ...(guard ? [tex(guard)] : [])].join(",\\ \\allowbreak ");
  const definition = kind === "type" ? result : body;
  let head = functionTex(name) + (brackets && `(${brackets})`);
  if (result && kind !== "type") head += `\\in ${tex(result)}`;
  // A reduction's parameters are moves.
  const isPicked = params.some((param) => param.term === lit?.term);
  return (
    <div class="formula" role="group" aria-label={`The formula of ${name}`} tabIndex={0}>
      <Step source={head} side={isPicked ? lit?.side : undefined} />
      {definition && <Tex source="{}\coloneqq{}" />}{" "}
      <span class="formula-body">
        {definition ? (
          <Played term={definition} lit={lit} />
        ) : (
          <small>is computed by the lab's own program</small>
        )}
      </span>
    </div>
  );
}

function Step({ source, side }: { source: string; side?: Side }) {
  if (!side) return <Tex source={source} />;
  return (
    <mark class={`formula-lit ${side}`} aria-current="step">
      <Tex source={source} />
    </mark>
  );
}

function isPlayed(term: Term): boolean {
  return [...subterms(term)].some((inner) => inner.point ?? inner.leaf !== undefined);
}

/** The played skeleton is elements, which wrap and light up. What hangs from it is TeX. */
function Played({ term, lit }: { term: Term; lit?: Lit }) {
  const inner = (index: number) => {
    const shown = <Played term={part(term, index)} lit={lit} />;
    if (!needsBrackets(term, index)) return shown;
    return (
      <>
        <Tex source="\bigl(" />
        {shown}
        <Tex source="\bigr)" />
      </>
    );
  };
  const isLit = lit?.term === term;
  const step = (source: string) => <Step source={source} side={isLit ? lit.side : undefined} />;
  const reach = (children: ComponentChildren) => (
    <span class={isLit ? "formula-reach" : undefined}>{children}</span>
  );

  if (term.leaf !== undefined || term.name === "is" || !isPlayed(term)) return step(tex(term));
  switch (term.kind) {
    case "infix":
      return reach([inner(0), " ", step(`{${OPERATORS[term.name ?? ""]}}`), " ", inner(1)]);
    case "not":
      return reach([step("\\lnot"), inner(0)]);
    case "if":
      return (
        <span class="formula-cases">
          <b>if</b> <TermView term={part(term, 0)} /> <b>then</b> {inner(1)}
          <br />
          <b>else</b> {inner(2)}
        </span>
      );
    default:
      return reach([step(headTex(term)), " ", inner(2)]);
  }
}
