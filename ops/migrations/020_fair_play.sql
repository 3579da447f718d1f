-- Each runner keeps its own row fresh.
DROP TABLE runner_status;
CREATE UNLOGGED TABLE runner_status (
    runner_id uuid PRIMARY KEY,
    problem text, -- why bubblewrap does not work; null if it does
    checked_at timestamptz NOT NULL DEFAULT now()
);

-- An avatar that is tried while its push waits. A gateway adds and removes the row; a runner takes
-- it and writes the report.
CREATE UNLOGGED TABLE hand_in (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lab_id integer NOT NULL,
    account_id integer NOT NULL,
    kind text NOT NULL,   -- hosted or stored
    source text NOT NULL, -- as avatar_version describes it
    expires_at timestamptz NOT NULL,
    taken boolean NOT NULL DEFAULT false,
    report json -- {"tried", "refusal", "warnings"}
);

-- A move that times out shows that its scholar was there too, so the matcher also writes this table.
-- `answered_at` is then the time of that.
ALTER TABLE attendance ADD missed integer NOT NULL DEFAULT 0; -- such moves in a row
