import "./account.css";
import { api } from "../api/client";
import { useAction } from "../api/hooks";
import { useSession } from "../api/session";
import type { Design } from "../api/types";
import { Card, Form, useDraft } from "../ui";
import { Alias, Character, PARTS, choiceOf } from "./Character";

export function DesignerCard() {
  const { user, refresh } = useSession();
  const [draft, setDraft] = useDraft<Design>("character");
  const design = draft ?? user?.character ?? {};
  const save = useAction(async () => {
    await api.put("/me/character", { character: design });
    await refresh();
    setDraft(undefined);
  });
  return (
    <Card title="Your character">
      <div class="designer">
        <div class="stack">
          <Character of={design} size={144} />
          <div class="designer-mask">
            <Alias name="alias" />
            <small>During play, opponents see only an alias and a mask.</small>
          </div>
        </div>
        <Form action={save} submit="Save the character">
          {(Object.keys(PARTS) as (keyof typeof PARTS)[]).map((part) => (
            <fieldset key={part}>
              <legend>{part}</legend>
              {Object.keys(PARTS[part]).map((choice) => (
                <label key={choice} title={choice}>
                  <input
                    type="radio"
                    name={part}
                    aria-label={choice}
                    checked={choiceOf(design, part) === choice}
                    onChange={() => setDraft({ ...design, [part]: choice })}
                  />
                  <Character of={{ ...design, [part]: choice }} size={40} />
                </label>
              ))}
            </fieldset>
          ))}
          <small role="status">{draft ? "Not saved yet." : user?.character && "Saved."}</small>
        </Form>
      </div>
    </Card>
  );
}
