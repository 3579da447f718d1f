import "katex/dist/katex.css";
import katex from "katex";

/** KaTeX builds elements and sets their styles by script, which the content policy allows. */
export function typeset(tex: string, into: HTMLElement): void {
  katex.render(tex, into, { throwOnError: false, strict: false, maxExpand: Infinity });
}
