import "./formula.css";
import type { Claim } from "../api/types";
import { Brief } from "../value/Brief";

/** "Prime(n = 91)". It is not typeset, so a table may have hundreds. */
export function ClaimName({ claim }: { claim: Pick<Claim, "family" | "params"> | null }) {
  if (!claim) return <span class="muted">no claim</span>;
  const params = Object.entries(claim.params);
  return (
    <span class="formula-claim">
      {claim.family}
      {params.map(([name, value], index) => (
        <span key={name}>
          {index === 0 ? "(" : ", "}
          <wbr />
          <var>{name}</var>
          {"\u00a0=\u00a0"}
          <Brief value={value} width={32} />
        </span>
      ))}
      {params.length > 0 && ")"}
    </span>
  );
}
