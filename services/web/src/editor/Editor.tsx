import "./editor.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { Loading, Problem } from "../ui";
import type { Mounted } from "./codemirror";

export interface EditorProblem {
  /** Lines and columns count from 1. */
  line: number;
  column?: number | null;
  message: string;
}

export interface EditorProps {
  label: string;
  value: string;
  onValue?: (value: string) => void;
  language: "lua" | "scg" | "text";
  problems?: readonly EditorProblem[];
  readOnly?: boolean;
}

/** A code editor, which is fetched when it is first shown. Tab leaves it, as it does any field. */
export function Editor(props: EditorProps) {
  const { label, language, readOnly, value, problems } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [mounted, setMounted] = useState<Mounted>();
  const [error, setError] = useState<Error>();

  useEffect(() => {
    let editor: Mounted | undefined;
    let gone = false;
    import("./codemirror").then(
      ({ mount }) => {
        if (gone || !host.current) return;
        editor = mount(host.current, latest.current, (text) => latest.current.onValue?.(text));
        setMounted(editor);
      },
      () => setError(new Error("the editor could not be fetched; reload the page")),
    );
    return () => {
      gone = true;
      editor?.destroy();
    };
  }, [label, language, readOnly]);

  // The latest value, because the user may have typed on since this one was rendered.
  useEffect(() => mounted?.setText(latest.current.value), [mounted, value]);
  useEffect(() => mounted?.setProblems(problems ?? []), [mounted, problems]);

  return (
    <div class="editor">
      <Problem error={error} />
      {!mounted && !error && <Loading />}
      <div ref={host} data-editor={label} />
    </div>
  );
}
