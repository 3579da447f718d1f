import { useState } from "preact/hooks";
import { path } from "../api/client";
import { useApi } from "../api/hooks";
import type { Lab } from "../labs/types";
import { Loaded, Markdown } from "../ui";

/** The lab's README, which says what its values mean, without leaving the board. */
export function AboutLab({ lab }: { lab: string }) {
  const [opened, setOpened] = useState(false);
  const found = useApi<Lab>(opened ? path`/labs/${lab}` : null);
  return (
    <details class="card play-about" onToggle={() => setOpened(true)}>
      <summary>About this lab</summary>
      {opened && (
        <Loaded of={found}>
          {({ readme_html }) =>
            readme_html ? <Markdown html={readme_html} /> : <p>It has no README.</p>
          }
        </Loaded>
      )}
    </details>
  );
}
