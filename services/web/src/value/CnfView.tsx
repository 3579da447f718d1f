import { count } from "../ui";
import { Name } from "./Name";
import type { Cnf } from "./values";

export const isListable = ({ variables, clauses }: Cnf) =>
  variables <= 200 && clauses.length <= 500;

export function Variable({ number }: { number: number }) {
  return (
    <span>
      {number < 0 && "¬"}
      <Name of={`x${Math.abs(number)}`} />
    </span>
  );
}

/** With `truths`, the variables that are true, it shows which clauses hold. */
export function CnfView({ cnf, truths }: { cnf: Cnf; truths?: number[] }) {
  const isTrue = new Set(truths);
  const holds = (clause: number[]) => clause.some((l) => isTrue.has(Math.abs(l)) === l > 0);
  return (
    <div class="stack">
      {cnf.prefix && (
        <div class="value-clauses">
          {cnf.prefix.flatMap(([word, variables]) =>
            variables.map((number) => (
              <span key={number}>
                {word === "forall" ? "∀" : "∃"}
                <Variable number={number} />
              </span>
            )),
          )}
        </div>
      )}
      {truths && (
        <p class="muted" role="status">
          Satisfied: {cnf.clauses.filter(holds).length} of {count(cnf.clauses.length, "clause")}
        </p>
      )}
      <ul class="value-clauses" aria-label="Clauses">
        {cnf.clauses.map((clause, index) => (
          <li key={index} class={truths && (holds(clause) ? "holds" : "fails")}>
            {truths && (holds(clause) ? "✓ " : "✗ ")}
            {clause.map((number, at) => [
              at > 0 && " ∨ ",
              <Variable key={number} number={number} />,
            ])}
            {clause.length === 0 && "empty"}
          </li>
        ))}
        {cnf.clauses.length === 0 && <li>no clauses</li>}
      </ul>
    </div>
  );
}
