import "./formula.css";
import type { Claim } from "../api/types";
import { brief } from "../value/values";

/** "Prime(n = 91)". It loads and fetches nothing, so a table may have hundreds. */
export function ClaimName({ claim }: { claim: Pick<Claim, "family" | "params"> | null }) {
  if (!claim) return <span class="muted">no claim</span>;
  const params = Object.entries(claim.params);
  return (
    <span class="formula-claim">
      {claim.family}
      {params.map(([name, value], index) => (
        <span key={name}>
          {index === 0 ? "(" : ", "}
          <var>{name}</var>
          {"\u00a0=\u00a0"}
          {brief(value, 32)}
        </span>
      ))}
      {params.length > 0 && ")"}
    </span>
  );
}
