import { Badge, count, sentence } from "../ui";
import type { Settling } from "./types";

/** What became of a settling or a challenge, and why. */
export function Outcome({ of }: { of: Settling }) {
  const { state, truth, reason, scholars, absent, challenger, disputes } = of;
  if (state === "running")
    return disputes ? (
      <>
        <Badge tone="warn">disputed</Badge> The first defenders are out, and the rest are being met.
      </>
    ) : (
      <Badge tone="accent">being played</Badge>
    );
  if (truth === null)
    return (
      <>
        <Badge tone={state === "upheld" ? "plain" : "warn"}>{state}</Badge>{" "}
        {reason && sentence(reason)}
      </>
    );
  const how = challenger ? `Overturned by ${challenger}` : `Among ${count(scholars, "scholar")}`;
  return (
    <>
      <Badge tone={truth ? "good" : "bad"}>{`${state} ${truth}`}</Badge>{" "}
      {state === "settled" && `${how}${absent > 0 ? `; ${absent} absent` : ""}.`}
    </>
  );
}
