-- What a status rests on, and the records and reputation that follow. The belief service writes
-- these tables, and works all of them out anew from the games.

DROP VIEW record_claim, breakthrough;
DROP TABLE feat, dissent, ascent;
DROP TYPE feat_kind;
TRUNCATE belief;
UPDATE belief_cursor SET last_game = 0, settled_game = 0, sweep_after = NULL;

ALTER TABLE belief ADD grounds text CHECK (grounds IN ('proof', 'settled', 'belief'));
-- Those whose status or figure may change with the strong scholars, or with the rule.
CREATE INDEX ON belief (lab_id, claim_id) WHERE contested OR proof_game IS NULL;

-- The games of a tournament on hidden claims count towards nothing of its lab's until it has
-- finished, or they would give its passes away. A service then adds them, and notes so here.
ALTER TABLE strength_cursor ADD revealed integer[] NOT NULL DEFAULT '{}';
CREATE INDEX ON tournament (lab_id) WHERE hidden;

CREATE FUNCTION hidden_tournaments(lab integer, except_for integer[]) RETURNS SETOF tournament
LANGUAGE sql STABLE AS $$
    SELECT * FROM tournament WHERE lab_id = lab AND hidden AND id <> ALL (except_for)
$$;

UPDATE strength_cursor c
SET revealed = ARRAY(SELECT id FROM hidden_tournaments(c.lab_id, '{}') WHERE state = 'finished'),
    epoch = CASE WHEN EXISTS (SELECT FROM hidden_tournaments(c.lab_id, '{}')
                              WHERE state <> 'finished' AND games > 0) THEN 0 ELSE epoch END;

ALTER TABLE belief_cursor
    ADD last_verdict bigint NOT NULL DEFAULT 0, -- a `verdict.change`
    -- A hash of the strong scholars when the last sweep began; null if they have changed since.
    ADD swept_among text,
    ADD revealed integer[] NOT NULL DEFAULT '{}'; -- follows strength_cursor's

-- The tournaments whose games beliefs leave out.
CREATE FUNCTION unweighed_tournaments(lab integer) RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT t.id FROM belief_cursor c, hidden_tournaments(lab, revealed) t
                 WHERE c.lab_id = lab)
$$;

CREATE VIEW current_verdict AS
SELECT * FROM verdict v WHERE epoch = (SELECT epoch FROM lab WHERE id = v.lab_id);

-- How far each lab's beliefs have caught up: 0 while a new setting, meaning, revision or finished
-- hidden tournament waits, and -1 while a verdict does, since that may have needed no game.
CREATE OR REPLACE VIEW settled_belief AS
SELECT lab.id AS lab_id,
       CASE WHEN coalesce(c.last_verdict, 0)
                 < (SELECT max(change) FROM verdict WHERE lab_id = lab.id) THEN -1
            WHEN c.rule = v.settings ->> 'belief' AND c.epoch = lab.epoch AND NOT EXISTS (
                SELECT FROM revision r
                WHERE r.lab_id = c.lab_id AND r.id > c.last_revision AND r.after_game <= c.last_game)
                AND NOT EXISTS (SELECT FROM hidden_tournaments(lab.id, c.revealed)
                                WHERE state = 'finished')
            THEN c.settled_game ELSE 0 END AS last_game
FROM lab JOIN lab_version v ON (v.lab_id, v.version) = (lab.id, lab.version)
LEFT JOIN belief_cursor c ON c.lab_id = lab.id;

-- A claim shows through its games, or through a verdict that needed none.
CREATE OR REPLACE FUNCTION claim_is_public(claim uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM game WHERE claim_id = claim
                   AND coalesce(tournament_id, 0) NOT IN (SELECT unnest(secret_tournaments())))
        OR EXISTS (SELECT FROM verdict WHERE claim_id = claim AND game_is_public(tournament_id))
$$;

-- The same for all matches of a round.
ALTER TABLE match ADD created_at timestamptz NOT NULL DEFAULT now();
UPDATE match m SET created_at = first_ended
FROM (SELECT tournament_id, round, min(ended_at) AS first_ended FROM match GROUP BY 1, 2) r
WHERE (m.tournament_id, m.round) = (r.tournament_id, r.round) AND first_ended IS NOT NULL;

CREATE FUNCTION microseconds(moment timestamptz) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT (1e6 * date_part('epoch', moment))::bigint
$$;

-- The tournaments that no mere member started.
CREATE VIEW owners_tournament AS
SELECT t.id, t.lab_id, t.format, t.claims, t.plan FROM tournament t JOIN lab ON lab.id = t.lab_id
LEFT JOIN account a ON a.id = t.started_by
WHERE (a.id <> lab.owner_id AND a.role <> 'admin') IS NOT TRUE;

-- The tournaments in which a claim that nobody proposed is one that the lab's owner gave.
CREATE VIEW posing_tournament AS
SELECT id, lab_id FROM owners_tournament
WHERE format <> 'open' AND claims IN ('alternate', 'posed', 'script');

-- What has been done on each side of a claim: the ScgSide of services/belief/stances.h.
CREATE TABLE claim_side (
    claim_id uuid NOT NULL,
    verdict boolean NOT NULL, -- true for the verifier's side
    lab_id integer NOT NULL,
    witness bigint[], -- a game's place: {when its round was drawn, its match, its id}
    losers integer NOT NULL,
    moved boolean NOT NULL,
    notable boolean NOT NULL,
    proposed boolean NOT NULL,
    earliest integer[],  -- scholars; these three are null where they would be empty
    first_wins bigint[], -- a game for each of them
    upsets integer[],
    PRIMARY KEY (claim_id, verdict)
) WITH (fillfactor = 70);
CREATE INDEX ON claim_side (lab_id);

-- {"on_word_of": ...} if a claim's proof, or the one that implies it, rests on an outside worker;
-- otherwise {}.
CREATE FUNCTION on_word_of(claim uuid) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_strip_nulls(jsonb_build_object('on_word_of', outside_word(coalesce(
        (SELECT proof_game FROM belief WHERE claim_id = claim),
        (SELECT proof_game FROM ordered_claim o JOIN belief b ON b.claim_id = implied_by
         WHERE o.claim_id = claim)))));
END
$$;

-- A status as the API gives it. `tried` is set where the winning side never made a move, and so
-- only saw the other fail.
CREATE FUNCTION status_json(claim uuid, status text, grounds text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    settled verdict;
    tried bigint;
BEGIN
    IF grounds = 'settled' THEN
        SELECT * INTO settled FROM current_verdict WHERE claim_id = claim;
    END IF;
    IF grounds <> 'proof' THEN
        SELECT nullif(lost.losers, 0) INTO tried FROM claim_side won JOIN claim_side lost USING (claim_id)
        WHERE claim_id = claim AND won.verdict = held_verdict(status) AND lost.verdict <> won.verdict
          AND NOT won.moved;
    END IF;
    RETURN jsonb_build_object('status', coalesce(status, 'open'), 'grounds', grounds,
        'settled_among', settled.scholars, 'absent', settled.absent, 'tried', tried)
        || CASE grounds WHEN 'proof' THEN on_word_of(claim) ELSE '{}' END;
END
$$;

-- Each scholar's first encounters, against which its learning is measured.
CREATE TABLE first_encounter (
    scholar_id integer NOT NULL,
    match_id bigint NOT NULL,
    game_id bigint NOT NULL, -- as it was first played
    lab_id integer NOT NULL,
    fault boolean NOT NULL,
    PRIMARY KEY (scholar_id, match_id, game_id)
);
CREATE INDEX ON first_encounter (lab_id);

-- The rows that a lab's games with ids in (after, upto] could add to it.
CREATE FUNCTION encounters_in(lab integer, after bigint, upto bigint) RETURNS SETOF first_encounter
LANGUAGE sql STABLE AS $$
    SELECT seat.scholar_id, match_id, coalesce(replaces, id), lab, seat.fault
    FROM any_judged_game g,
    LATERAL (VALUES (winner_id, winner_encounter, false), (loser_id, loser_encounter, g.fault))
        seat (scholar_id, counts, fault)
    WHERE lab_id = lab AND id > after AND id <= upto AND counts
      AND coalesce(tournament_id, 0) <> ALL ((SELECT unweighed_tournaments(lab))::integer[])
      AND epoch = (SELECT l.epoch FROM lab l WHERE l.id = encounters_in.lab)
$$;

-- A series is the claims of an optimisation family that agree in the parameters that `stronger`
-- needs equal: only they compare. `shared` lists those parameters, by family.
CREATE FUNCTION claim_series(family text, params text, shared jsonb) RETURNS uuid
LANGUAGE sql IMMUTABLE AS $$
    SELECT md5(family || ARRAY(SELECT params::jsonb -> name
                               FROM jsonb_array_elements_text(shared -> family) name)::text)::uuid
$$;

-- Each claim of an optimisation family that has a belief; services/belief/series.h has the rules.
CREATE TABLE ordered_claim (
    claim_id uuid PRIMARY KEY,
    lab_id integer NOT NULL,
    series uuid NOT NULL,
    best text CHECK (best IN ('claimed', 'settled', 'proved', 'disproved')), -- of its kind
    was_record boolean NOT NULL DEFAULT false,
    distance float8, -- from the record that it beat; null if there was none
    implied_by uuid, -- the claim whose proof decides this one
    implied boolean  -- and which way
) WITH (fillfactor = 80);
CREATE INDEX ON ordered_claim (lab_id, series);
CREATE INDEX ON ordered_claim (lab_id, claim_id) WHERE best IS NOT NULL;

CREATE VIEW record_claim AS
SELECT o.lab_id, c.family, o.claim_id, c.params
FROM ordered_claim o JOIN claim c ON c.id = o.claim_id WHERE best IN ('proved', 'settled');

-- The series whose records earn points: anybody can make up an instance and hold its record alone.
-- A family's only series is the lab's own question. A user's scholars are no rivals, unless they
-- are the owner's.
CREATE VIEW notable_series AS
SELECT o.lab_id, o.series
FROM ordered_claim o JOIN claim c ON c.id = o.claim_id JOIN lab ON lab.id = o.lab_id
JOIN claim_side s USING (claim_id)
LEFT JOIN posed_claim p ON (p.lab_id, p.claim_id) = (o.lab_id, o.claim_id)
LEFT JOIN LATERAL (SELECT CASE account_id WHEN owner_id THEN -id ELSE account_id END AS rival
                   FROM scholar WHERE id = ANY (earliest)) first ON true
GROUP BY o.lab_id, o.series, c.family
HAVING bool_or(s.notable OR p.claim_id IS NOT NULL) OR min(rival) < max(rival)
    OR o.series = claim_series(c.family, '{}', '{}');

-- Of those who were first in one round, it goes to who put the claim forward, then to who has the
-- smallest share of faults, and then the highest payoff: the order of boards is luck.
CREATE VIEW breakthrough AS
SELECT f.lab_id, f.claim_id, f.scholar_id,
       CASE WHEN NOT f.verdict THEN 'refutation' WHEN g.response = 'strengthen' THEN 'strengthening'
            WHEN f.proposed THEN 'proposal' ELSE 'support' END AS kind,
       g.id AS game_id, g.played_at,
       coalesce(f.distance, CASE WHEN f.verdict AND g.response = 'strengthen' THEN g.distance END, 1)
           AS points
FROM (SELECT s.*, o.distance, first.scholar_id, first.game_id
      FROM claim_side s
      JOIN belief b ON b.claim_id = s.claim_id AND s.verdict = held_verdict(b.status)
      LEFT JOIN ordered_claim o ON o.claim_id = s.claim_id
      LEFT JOIN notable_series n ON (n.lab_id, n.series) = (s.lab_id, o.series),
      LATERAL (SELECT scholar_id, game_id
               FROM unnest(earliest, first_wins) WITH ORDINALITY tied (scholar_id, game_id, place)
               LEFT JOIN standing USING (scholar_id)
               ORDER BY faults::float8 / nullif(encounters, 0), round(payoff::numeric, 6) DESC, place
               LIMIT 1) first
      WHERE CASE WHEN o.claim_id IS NOT NULL THEN o.was_record AND n.series IS NOT NULL
            ELSE s.notable OR (s.lab_id, s.claim_id) IN (SELECT lab_id, claim_id FROM posed_claim)
            END) f
JOIN game g ON g.id = f.game_id;
