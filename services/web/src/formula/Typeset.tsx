import "./formula.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { tex } from "./tex";
import type { Term } from "./types";

let typeset: typeof import("./katex").typeset | undefined;

/** The first one on a page loads KaTeX. */
export function Tex({ source }: { source: string }) {
  const element = useRef<HTMLSpanElement>(null);
  const [failed, setFailed] = useState(false);
  const [ready, setReady] = useState(typeset !== undefined);
  useEffect(() => {
    if (ready) return;
    import("./katex").then(
      (module) => {
        typeset = module.typeset;
        setReady(true);
      },
      () => setFailed(true),
    );
  }, [ready]);
  useLayoutEffect(() => {
    if (element.current) typeset?.(source, element.current);
  }, [source, ready]);
  if (failed) return <span class="muted">(reload to see this formula)</span>;
  return <span class="formula-tex" ref={element} aria-busy={!ready} />;
}

export function TermView({ term }: { term: Term }) {
  return <Tex source={tex(term)} />;
}
