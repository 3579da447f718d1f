import type { ComponentChildren } from "preact";
import type { Design } from "../api/types";

const INK = "#22211e";

const COLOURS = {
  sky: "#8fc1f2",
  mint: "#94d9ae",
  lemon: "#f0dc78",
  peach: "#f5b48a",
  rose: "#f2a0b5",
  violet: "#bfa8f0",
  cocoa: "#b98a66",
  stone: "#c4c2ba",
};

const dots = <path d="M25 34v1M39 34v1" stroke-width="4" />;

/** Each part's choices, drawn on a square of 64. Their names are stored, so they must stay. */
export const PARTS = {
  colour: COLOURS,
  head: {
    round: <circle cx="32" cy="37" r="19" />,
    square: <rect x="14" y="19" width="36" height="37" rx="7" />,
    cat: <path d="M14 14l11 6h14l11-6v25c0 22-36 22-36 0z" />,
    ghost: <path d="M14 57V36c0-24 36-24 36 0v21l-9-4-9 4-9-4z" />,
  },
  eyes: {
    dots,
    glasses: (
      <>
        {dots}
        <circle cx="24.500" cy="34.500" r="6" />
        <circle cx="39.500" cy="34.500" r="6" />
      </>
    ),
    wink: <path d="M25 33v3M36 35q3-3 6 0" stroke-width="3" />,
    sleepy: <path d="M21 34q4 4 8 0M35 34q4 4 8 0" />,
  },
  mouth: {
    smile: <path d="M26 45q6 5 12 0" />,
    grin: <path d="M25 44h14q-1 7-7 7t-7-7z" fill="#fff" />,
    doubt: <path d="M27 48l11-3" />,
    moustache: <path d="M32 44q-5-4-10 3 7 3 10-1 3 4 10 1-5-7-10-3z" fill={INK} />,
  },
  hat: {
    none: null,
    scholar: <path d="M21 16v7h22v-7M32 7l22 8-22 5-22-5zM54 15v11" fill="#4a5568" />,
    wizard: <path d="M13 24h38l-9-4L34 3 22 20z" fill="#6b5bd1" />,
    crown: <path d="M20 22L18 8l8 6 6-9 6 9 8-6-2 14z" fill="#f0c030" />,
    antenna: <path d="M32 19v-7m0 0a3 3 0 1 0-.1 0" fill="#e2574c" />,
  },
};

/** An unknown choice, perhaps a later version's, is drawn as the first. */
export function choiceOf(design: Design | null | undefined, part: keyof typeof PARTS): string {
  const choices = Object.keys(PARTS[part]);
  return choices.find((choice) => choice === design?.[part]) ?? choices[0] ?? "";
}

function Figure({ size, children }: { size: number; children: ComponentChildren }) {
  return (
    <svg class="character" width={size} height={size} viewBox="0 0 64 64" aria-hidden="true">
      <rect width="64" height="64" rx="14" fill="#e9e7df" />
      <g fill="none" stroke={INK} stroke-width="2" stroke-linecap="round" stroke-linejoin="round">
        {children}
      </g>
    </svg>
  );
}

export function Character({ of, size = 32 }: { of: Design | null | undefined; size?: number }) {
  const drawn = (part: keyof typeof PARTS) =>
    (PARTS[part] as Record<string, ComponentChildren>)[choiceOf(of, part)];
  return (
    <Figure size={size}>
      <g fill={drawn("colour") as string}>{drawn("head")}</g>
      {drawn("eyes")}
      {drawn("mouth")}
      {drawn("hat")}
    </Figure>
  );
}

/** An opponent during play: a mask that follows from the alias, and from nothing of the user's. */
export function Alias({ name, size = 32 }: { name: string; size?: number }) {
  const colours = Object.values(COLOURS);
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return (
    <Figure size={size}>
      <circle cx="32" cy="34" r="21" fill={colours[hash % colours.length]} />
      <path d="M9 25q23-5 46 0 0 15-13 14l-10-4-10 4Q9 40 9 25z" fill={INK} />
      <path d="M19 30l7 2M45 30l-7 2" stroke="#fff" stroke-width="3" />
      <path d="M27 46h10" />
    </Figure>
  );
}
