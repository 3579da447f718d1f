import { ago } from "./format";

/** `html` must be a member that the gateway rendered from Markdown, such as `readme_html`. */
export function Markdown({ html }: { html: string }) {
  // eslint-disable-next-line no-restricted-syntax -- the gateway has made it inert
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(at)}
    </time>
  );
}
