import type { ComponentChildren } from "preact";
import type { Resource } from "../api/hooks";
import { sentence } from "./format";

export type Tone = "plain" | "good" | "bad" | "warn" | "accent";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Notice({
  tone = "accent",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Problem({ error }: { error?: Error | null }) {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <span class="problem">{sentence(error.message)}</span>
    </Notice>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <div class="empty">{children}</div>;
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-busy="true">
      Loading…
    </div>
  );
}

/** Shows a resource's problem, its data, or that it is on its way. */
export function Loaded<T>(props: { of: Resource<T>; children: (data: T) => ComponentChildren }) {
  const { data, error } = props.of;
  return (
    <>
      <Problem error={error} />
      {data !== undefined ? props.children(data) : !error && <Loading />}
    </>
  );
}
