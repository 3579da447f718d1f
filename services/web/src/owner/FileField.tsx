import { useId } from "preact/hooks";

interface FileFieldProps {
  label: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

/** It hands the files over and empties, so the same file can be picked again once it is mended. */
export function FileField({ label, multiple, onFiles }: FileFieldProps) {
  const id = useId();
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} type="file" multiple={multiple} onChange={onChange} />
    </div>
  );
}
