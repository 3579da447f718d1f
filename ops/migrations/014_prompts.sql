-- A match's prompts are stored and removed with its state, under the lock on its row.
-- So no key needs checking for each prompt.
ALTER TABLE prompt DROP CONSTRAINT prompt_match_id_fkey;

CREATE OR REPLACE FUNCTION forget_parked_match() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM parked_match WHERE match_id = NEW.id;
    DELETE FROM prompt WHERE match_id = NEW.id;
    RETURN NULL;
END
$$;

DROP TRIGGER match_is_over ON match;
CREATE TRIGGER match_is_over AFTER UPDATE OF state ON match FOR EACH ROW
WHEN (NEW.state IN ('finished', 'cancelled') AND NEW.step > 0)
EXECUTE FUNCTION forget_parked_match();

-- The two clocks of each kind of scholar in a match.
DROP FUNCTION seat_clocks;
CREATE FUNCTION scholar_clocks(match_id bigint)
RETURNS TABLE (kind text, move_time interval, collect_time interval) LANGUAGE sql STABLE AS $$
    SELECT kind, (v.settings ->> move)::bigint * interval '1 ms',
           (v.settings ->> collect)::bigint * interval '1 ms'
    FROM match m JOIN tournament t ON t.id = m.tournament_id
    JOIN lab_version v ON (v.lab_id, v.version) = (t.lab_id, t.lab_version),
    (VALUES ('person', 'person_time_ms', 'person_time_ms'),
            ('remote', 'move_time_ms', 'collect_time_ms'),
            ('stored', 'move_time_ms', NULL),
            ('hosted', 'move_time_ms', NULL)) setting (kind, move, collect)
    WHERE m.id = match_id
$$;
