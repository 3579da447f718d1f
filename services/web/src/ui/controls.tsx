import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Action } from "../api/hooks";
import { Problem } from "./notices";

type ButtonProps = JSX.IntrinsicElements["button"] & {
  kind?: "plain" | "primary" | "danger" | "quiet";
  busy?: boolean;
};

/** A link that should look like one is `<a class="button">`. */
export function Button({ kind = "plain", busy, ...rest }: ButtonProps) {
  return <button type="button" class={`button ${kind}`} aria-busy={busy} {...rest} />;
}

interface Labelled<T> {
  label: string;
  hint?: ComponentChildren;
  value: T;
  onValue: (value: T) => void;
}

interface ControlIds {
  id: string;
  "aria-describedby"?: string;
}

function Label(props: {
  label: string;
  hint?: ComponentChildren;
  children: (ids: ControlIds) => ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, "aria-describedby": props.hint ? `${id}-hint` : undefined })}
      {props.hint && <small id={`${id}-hint`}>{props.hint}</small>}
    </div>
  );
}

type FieldProps = Labelled<string> & Omit<JSX.InputHTMLAttributes, "value" | "label" | "role">;

export function Field({ label, hint, onValue, ...rest }: FieldProps) {
  return (
    <Label label={label} hint={hint}>
      {(ids) => (
        <input
          {...(rest as JSX.IntrinsicElements["input"])}
          {...ids}
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Label>
  );
}

type TextAreaProps = Labelled<string> & Omit<JSX.IntrinsicElements["textarea"], "value">;

export function TextArea({ label, hint, onValue, ...rest }: TextAreaProps) {
  return (
    <Label label={label} hint={hint}>
      {(ids) => (
        <textarea rows={4} {...rest} {...ids} onInput={(e) => onValue(e.currentTarget.value)} />
      )}
    </Label>
  );
}

/** An option is a value, or a value and its label. */
type SelectProps = Labelled<string> & { options: readonly (string | readonly [string, string])[] };

export function Select({ label, hint, value, onValue, options }: SelectProps) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <Label label={label} hint={hint}>
      {(ids) => (
        <select {...ids} value={value} onChange={(event) => onValue(event.currentTarget.value)}>
          {pairs.map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Label>
  );
}

export function Checkbox({ label, value, onValue }: Omit<Labelled<boolean>, "hint">) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(e) => onValue(e.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** Fields, then the action's problem, then the button that runs it. */
export function Form(props: { action: Action<[]>; submit: string; children?: ComponentChildren }) {
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void props.action.run();
  };
  return (
    <form class="stack" onSubmit={onSubmit}>
      {props.children}
      <Problem error={props.action.error} />
      <div>
        <Button type="submit" kind="primary" busy={props.action.busy}>
          {props.submit}
        </Button>
      </div>
    </form>
  );
}

/** Text to take elsewhere, such as a token or a link. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="copyable">
      <input readOnly aria-label={label} value={text} onFocus={(e) => e.currentTarget.select()} />
      {isSecureContext && <Button onClick={copy}>{copied === text ? "Copied" : "Copy"}</Button>}
    </div>
  );
}
