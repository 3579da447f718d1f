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

-- For how long a scholar with open prompts has answered nothing.
CREATE FUNCTION silence(scholar integer) RETURNS interval LANGUAGE sql STABLE AS $$
    SELECT play_time() - greatest(
        (SELECT due_at - CASE WHEN collected THEN move_time ELSE collect_time END
         FROM open_prompt WHERE scholar_id = scholar ORDER BY id LIMIT 1),
        (SELECT answered_at FROM attendance WHERE scholar_id = scholar AND missed = 0))
$$;

-- The open prompts of people and remote avatars who have been silent for 10 seconds.
CREATE VIEW overdue_prompt AS
SELECT p.id, m.tournament_id, p.match_id, p.scholar_id
FROM open_prompt p JOIN match m ON m.id = p.match_id
WHERE p.scholar_id = ANY (ARRAY(
    SELECT scholar_id FROM (SELECT DISTINCT scholar_id FROM open_prompt
                            WHERE collect_time IS NOT NULL OFFSET 0) asked -- once for each
    WHERE silence(scholar_id) >= interval '10 seconds'));

-- Whether each of a tournament's `unfinished` matches waits for a silent scholar, while two others
-- could play. Where those are people, the silent have 2 minutes to think.
CREATE FUNCTION is_held_up(tournament integer, unfinished integer)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF unfinished > (SELECT count(*) FROM parked_match JOIN match m ON m.id = match_id
                     WHERE m.tournament_id = tournament AND m.state = 'parked') THEN
        RETURN false;
    END IF;
    RETURN (
        WITH overdue AS MATERIALIZED (
            SELECT match_id, scholar_id, silence(scholar_id) FROM overdue_prompt
            WHERE tournament_id = tournament),
        others AS (
            SELECT count(*) AS scholars, count(*) FILTER (WHERE kind <> 'person') AS avatars
            FROM entrant JOIN scholar ON id = scholar_id
            WHERE tournament_id = tournament AND NOT withdrawn
              AND scholar_id NOT IN (SELECT scholar_id FROM overdue))
        SELECT count(DISTINCT match_id) = unfinished FROM overdue, others
        WHERE avatars >= 2 OR (scholars >= 2 AND silence >= interval '2 minutes'));
END
$$;
