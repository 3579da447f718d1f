-- What those who may read a lab, but do not own it, may see of its play. The gateway's
-- visibility.h says how these are used.

-- Those whose games only the owner sees. A game is stored when its match ends, so in open play it is
-- public at once. A query over many games reads this once, in place of game_is_public.
CREATE FUNCTION secret_tournaments() RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM tournament
                 WHERE state IN ('scheduled', 'running') AND (hidden OR format <> 'open'))
$$;

CREATE FUNCTION game_is_public(tournament integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(tournament, 0) <> ALL (secret_tournaments())
$$;

-- A proposal is a move, and an owner's list may be hidden: a claim shows through its games alone.
CREATE FUNCTION claim_is_public(claim uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM game WHERE claim_id = claim
                   AND coalesce(tournament_id, 0) NOT IN (SELECT unnest(secret_tournaments())))
$$;

CREATE FUNCTION may_read_lab(lab lab, reader integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT lab.owner_id = reader
        OR EXISTS (SELECT FROM member WHERE lab_id = lab.id AND account_id = reader)
        OR EXISTS (SELECT FROM lab_version
                   WHERE lab_id = lab.id AND version = lab.version
                     AND settings ->> 'visibility' = 'public')
$$;

-- The large values that a claim's parameters or a game's moves refer to. A reference that a scholar
-- nested inside a value is only data, and must open nothing.
CREATE FUNCTION value_hashes(stored text, places jsonpath) RETURNS text[]
LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT value ->> '$value' FROM jsonb_path_query(stored::jsonb, places) value
                 WHERE value ->> '$value' IS NOT NULL)
$$;
CREATE INDEX ON claim USING gin (value_hashes(params, '$.*'))
WHERE strpos(params, '{"$value":') > 0;
CREATE INDEX ON game USING gin (value_hashes(moves, '$[*].value'))
WHERE strpos(moves, '{"$value":') > 0;

CREATE FUNCTION may_read_value(wanted text, reader integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM upload WHERE hash = wanted AND account_id = reader)
        OR EXISTS (
            SELECT FROM claim c JOIN lab ON lab.id = c.lab_id
            WHERE strpos(params, '{"$value":') > 0
              AND value_hashes(params, '$.*') @> ARRAY[wanted]
              AND (lab.owner_id = reader OR may_read_lab(lab, reader) AND claim_is_public(c.id)))
        OR EXISTS (
            SELECT FROM game g JOIN lab ON lab.id = g.lab_id
            WHERE strpos(moves, '{"$value":') > 0
              AND value_hashes(moves, '$[*].value') @> ARRAY[wanted]
              AND (lab.owner_id = reader
                   OR may_read_lab(lab, reader) AND game_is_public(g.tournament_id)))
$$;

CREATE FUNCTION may_read_claim(claim uuid, reader integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM claim c JOIN lab ON lab.id = c.lab_id
        WHERE c.id = may_read_claim.claim
          AND (lab.owner_id = reader OR may_read_lab(lab, reader) AND claim_is_public(c.id)))
$$;

-- An image follows from its source, so it needs no game of its own; but its verdict is its lab's.
CREATE FUNCTION may_read_pair(pair pair, reader integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT may_read_claim(pair.source_id, reader) AND NOT EXISTS (
        SELECT FROM lab
        WHERE id IN (pair.metalab_id, (SELECT lab_id FROM claim WHERE id = pair.target_id))
          AND NOT may_read_lab(lab, reader))
$$;

CREATE FUNCTION was_prompted_with(wanted text, scholars integer[]) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM prompt
                   WHERE scholar_id = ANY (scholars) AND outcome IS NULL AND NOT taken
                     AND strpos(text, '{"$value":"' || wanted || '"}') > 0)
$$;
