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

-- The bus always uses CURVE.
DROP VIEW live_service;
ALTER TABLE service DROP curve;
CREATE VIEW live_service AS SELECT * FROM service WHERE seen_at > now() - interval '5 seconds';

-- What a key's workers may offer, in any version; '*' is anything. While it is null, a matcher sets
-- it to what the key's first worker offers.
ALTER TABLE worker_key ADD allowed text[];
UPDATE worker_key SET allowed = '{*}';

-- Whose word a game rests on, besides the deployment's own: the key of an outside referee, and the
-- offers of the workers that answered its externs. Null if nobody's.
CREATE FUNCTION outside_word(game_id bigint) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT nullif(jsonb_strip_nulls(jsonb_build_object(
        'referee', (SELECT name FROM referee WHERE id = referee_id AND identity LIKE 'key %'),
        'offers', (SELECT jsonb_agg(DISTINCT call ->> 'offer')
                   FROM json_array_elements(externs::json) call))), '{}')
    FROM game WHERE id = game_id
$$;
