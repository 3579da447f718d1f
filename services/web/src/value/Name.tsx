/** A variable, as formulas set it, without loading KaTeX. */
export function Name({ of }: { of: string }) {
  const [, letter = of, index] = /^([A-Za-z])(\d+)$/.exec(of) ?? [];
  return (
    <span>
      <span class="value-name">{letter}</span>
      {index && <sub>{index}</sub>}
    </span>
  );
}
