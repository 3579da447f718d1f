import { useEffect, useMemo, useState } from "preact/hooks";
import { count } from "../ui";

function clockText(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds >= 2 * 86_400) return count(Math.floor(seconds / 86_400), "day");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number: number) => String(number).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** Counts down from the server's last word, so the browser's own date does not matter. */
export function Clock({ leftMs }: { leftMs: number }) {
  const due = useMemo(() => Date.now() + leftMs, [leftMs]);
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = due - Date.now();
  return (
    <span class={left < 30_000 ? "play-clock low" : "play-clock"} role="timer">
      {clockText(left)}
    </span>
  );
}
