import { Badge, type Tone } from "../ui";

/** True or false if a claim of this status is held so. */
export function heldVerdict(status: string): boolean | undefined {
  return status.endsWith("-true") || (status.endsWith("-false") ? false : undefined);
}

export const statusWords = (status: string) => status.replace("-", " ");

export function Status({ status }: { status: string }) {
  const held = heldVerdict(status);
  const unsettled: Tone = status === "disputed" ? "warn" : "plain";
  return (
    <Badge tone={held === undefined ? unsettled : held ? "good" : "bad"}>
      {statusWords(status)}
    </Badge>
  );
}
