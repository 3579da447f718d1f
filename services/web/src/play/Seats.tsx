import "./play.css";
import type { ComponentChildren } from "preact";
import type { Side } from "../formula/types";

export interface Seat {
  name: ComponentChildren;
  picture?: ComponentChildren;
  side?: Side;
  forced?: boolean;
  /** A badge or a clock. */
  note?: ComponentChildren;
}

/** The two players, and what each says of the claim. */
export function Seats({ seats }: { seats: [Seat, Seat] }) {
  return (
    <div class="play-seats">
      {seats.map(({ name, picture, side, forced, note }, index) => (
        <div key={index} class={`play-seat ${side ?? ""}`}>
          {picture}
          <div class="play-seat-name">
            <b>{name}</b>
            {side && (
              <small>
                {side}: {forced ? "forced to say" : "says"} {side === "verifier" ? "true" : "false"}
              </small>
            )}
          </div>
          {note}
        </div>
      ))}
    </div>
  );
}
