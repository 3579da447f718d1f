import type { Claim } from "../api/types";
import { useFormulas } from "../formula/Formula";
import { Bindings } from "../value/ValueView";
import type { Scope } from "../value/values";
import { useLabels } from "./labels";
import type { WinningMove } from "./types";

interface Props {
  lab: string;
  /** One that is stored nowhere has no id, and no labels. */
  claim: Claim | Omit<Claim, "id">;
  moves: WinningMove[];
}

/** A claim's parameters, with the winner's moves beside them and marked on their graph. */
export function ParamsAndMoves({ lab, claim, moves }: Props) {
  const labels = useLabels(lab, "id" in claim ? claim : null);
  const declarations = useFormulas(lab).data?.declarations ?? [];
  const scope: Scope = { values: { ...claim.params }, domains: {}, labels };
  const family = declarations.find(({ name }) => name === claim.family);
  for (const { name, domain } of family?.params ?? []) scope.domains[name] = domain;

  const points = declarations.flatMap((declaration) => declaration.points);
  for (const move of moves) {
    // A choice between two sides of the formula binds no variable; the replay tells those.
    const point = points.find(({ name }) => name === move.point);
    if (!point) continue;
    let name = point.variable;
    while (Object.hasOwn(scope.values, name)) name += "′";
    scope.values[name] = move.value;
    scope.domains[name] = point.domain;
  }
  return <Bindings scope={scope} />;
}
