-- Matches that wait for people and for programs that run elsewhere.

-- Scholars' clocks run on play time, which passes only while a gateway can take their answers.
-- Gateways write this one row, as long as any prompt is open.
CREATE TABLE play_clock (
    beat_at timestamptz NOT NULL,
    lost interval NOT NULL
);
INSERT INTO play_clock VALUES (now(), '0');

CREATE FUNCTION play_time() RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT least(statement_timestamp(), beat_at + interval '0.5 seconds') - lost FROM play_clock
$$;

-- The matcher writes this.
CREATE TABLE parked_match (
    match_id bigint PRIMARY KEY,
    state bytea NOT NULL -- a referee's; it holds secrets
) WITH (fillfactor = 70);

CREATE TYPE outcome AS ENUM ('answered', 'timeout', 'crashed', 'no-show', 'void');

-- The one table with two writers, so that a row's lock decides between an answer and its deadline.
-- The matcher adds, times out and takes a prompt; the gateway collects and answers it.
CREATE TABLE prompt (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    match_id bigint NOT NULL REFERENCES parked_match ON DELETE CASCADE,
    number bigint NOT NULL, -- as the referee knows it
    scholar_id integer NOT NULL,
    text text NOT NULL, -- a JSON object without `id`
    refusal text,       -- why a person's last answer was illegal
    move_time interval NOT NULL,
    collect_time interval, -- null for a stored program, which waits for a runner of ours
    collected boolean NOT NULL,
    due_at timestamptz, -- in play time: to collect it, and then to answer it
    outcome outcome,
    answer text,
    answered_at timestamptz,
    taken boolean NOT NULL DEFAULT false -- the match has gone past it
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX ON prompt (match_id);
CREATE INDEX ON prompt (scholar_id, id) WHERE outcome IS NULL AND NOT taken;
CREATE INDEX ON prompt (due_at) WHERE outcome IS NULL AND NOT taken;
CREATE INDEX ON prompt (match_id) WHERE outcome IS NOT NULL AND NOT taken;

CREATE VIEW open_prompt AS SELECT * FROM prompt WHERE outcome IS NULL AND NOT taken;

-- When each scholar last answered, in play time. The gateway writes this.
CREATE TABLE attendance (
    scholar_id integer PRIMARY KEY,
    answered_at timestamptz NOT NULL
) WITH (fillfactor = 50);

-- A scholar's two clocks in a match.
CREATE FUNCTION seat_clocks(match_id bigint, scholar_id integer)
RETURNS TABLE (move_time interval, collect_time interval) LANGUAGE sql STABLE AS $$
    SELECT (v.settings ->> CASE s.kind WHEN 'person' THEN 'person_time_ms'
                                       ELSE 'move_time_ms' END)::bigint * interval '1 ms',
           (v.settings ->> CASE s.kind WHEN 'person' THEN 'person_time_ms'
                                       WHEN 'remote' THEN 'collect_time_ms' END)::bigint
               * interval '1 ms'
    FROM match m JOIN tournament t ON t.id = m.tournament_id
    JOIN lab_version v ON (v.lab_id, v.version) = (t.lab_id, t.lab_version)
    JOIN scholar s ON s.id = seat_clocks.scholar_id
    WHERE m.id = seat_clocks.match_id
$$;

CREATE FUNCTION forget_parked_match() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM parked_match WHERE match_id = NEW.id;
    RETURN NULL;
END
$$;

CREATE TRIGGER match_is_over AFTER UPDATE OF state ON match FOR EACH ROW
WHEN (NEW.state IN ('finished', 'cancelled'))
EXECUTE FUNCTION forget_parked_match();
