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

-- A game's `place` orders it as it was planned, whichever referee finished first: {when its round
-- was drawn or it was submitted, in microseconds; its match; its id as first played; its id}.
CREATE FUNCTION game_of(place bigint[]) RETURNS bigint LANGUAGE sql IMMUTABLE AS 'SELECT place[4]';

-- What a scholar has done on one side of a claim. Forfeits and void games are left out. A side is
-- taken by one who is not forced to it, and in a settling by one whose position it is.
CREATE TABLE stance (
    claim_id uuid NOT NULL,
    verdict boolean NOT NULL,    -- true for the verifier's side
    scholar_id integer NOT NULL, -- 0 for moves that were lifted from another lab
    lab_id integer NOT NULL,
    taken boolean NOT NULL,
    posed boolean NOT NULL,    -- in a tournament for which the owner gave the claim
    proposed boolean NOT NULL, -- it has won on a claim that it had put forward itself
    moved boolean NOT NULL,    -- it has won a game in which it made a move
    lost boolean NOT NULL,
    first_win bigint[], -- these three are places
    first_taken_win bigint[],
    first_proof bigint[],
    -- These three are as `judged_stance` has them.
    earliest boolean NOT NULL DEFAULT false,
    notable boolean NOT NULL DEFAULT false,
    upset boolean NOT NULL DEFAULT false,
    PRIMARY KEY (claim_id, verdict, scholar_id)
) WITH (fillfactor = 80);
CREATE INDEX ON stance (lab_id) WHERE earliest OR upset;

-- The stances that a lab's games with ids in (after, upto] amount to.
CREATE FUNCTION stances(lab integer, after bigint, upto bigint)
RETURNS TABLE (claim_id uuid, verdict boolean, scholar_id integer, lab_id integer, taken boolean,
               posed boolean, proposed boolean, moved boolean, lost boolean,
               first_win bigint[], first_taken_win bigint[], first_proof bigint[])
LANGUAGE sql STABLE AS $$
    SELECT g.claim_id, seat.side = 'verifier', coalesce(seat.scholar, 0), lab, bool_or(chosen),
           bool_or(posed),
           bool_or(won AND chosen AND (match_id IS NULL OR CASE response
               WHEN 'strengthen' THEN winner = 'verifier' ELSE proposer = winner END) IS TRUE),
           bool_or(won AND strpos(moves, '"by":"' || winner || '"') > 0), bool_or(NOT won),
           min(place) FILTER (WHERE won), min(place) FILTER (WHERE won AND chosen),
           min(place) FILTER (WHERE won AND proof)
    FROM (SELECT *, ARRAY[(1e6 * date_part('epoch', coalesce(
                              (SELECT created_at FROM match WHERE id = match_id), played_at)))::bigint,
                          coalesce(match_id, 0), coalesce(replaces, id), id] AS place,
                 (proposer IS NULL AND tournament_id IN (
                     SELECT t.id FROM tournament t JOIN lab l ON l.id = t.lab_id
                     LEFT JOIN account a ON a.id = started_by
                     WHERE t.lab_id = lab AND format <> 'open'
                       AND claims IN ('alternate', 'posed', 'script')
                       AND (a.id <> l.owner_id AND a.role <> 'admin') IS NOT TRUE)) IS TRUE AS posed
          FROM game
          WHERE game.lab_id = lab AND id > after AND id <= upto AND ended NOT IN ('forfeit', 'void')
            AND game.claim_id IS NOT NULL
            AND coalesce(tournament_id, 0) <> ALL ((SELECT unweighed_tournaments(lab))::integer[])
            AND epoch = (SELECT l.epoch FROM lab l WHERE l.id = stances.lab) OFFSET 0) g,
    LATERAL (VALUES ('verifier'::side, verifier), ('falsifier', falsifier)) seat (side, scholar),
    LATERAL (SELECT seat.side = winner AS won, CASE
        WHEN settling THEN EXISTS (
            SELECT FROM settling_seat s
            WHERE (s.tournament_id, s.claim_id, s.side, s.scholar_id)
                = (g.tournament_id, g.claim_id, seat.side, seat.scholar) AND s.chosen OFFSET 0)
        ELSE seat.scholar IS NOT NULL AND forced IS DISTINCT FROM seat.side END AS chosen) how
    WHERE won OR seat.scholar IS NOT NULL
    GROUP BY 1, 2, 3
$$;

-- Only one who has won on a side that it took, and never lost on it, can be credited.
--   earliest: no other such scholar won on that side in an earlier round
--   notable:  the claim was posed, or two scholars took opposite sides of it
--   upset:    before its first win, more scholars had won on the other side than on its own
CREATE VIEW judged_stance AS
SELECT claim_id, verdict, scholar_id, earliest, notable, upset,
       stored <> ARRAY[earliest, notable, upset] AS outdated
FROM (SELECT claim_id, verdict, scholar_id, ARRAY[earliest, notable, upset] AS stored,
       unbeaten AND first_taken_win[1] = min(first_taken_win[1]) FILTER (WHERE unbeaten) OVER side
           AS earliest,
       unbeaten AND (bool_or(posed) OVER claim
           OR (min(verdict::int) FILTER (WHERE taken) OVER claim
               < max(verdict::int) FILTER (WHERE taken) OVER claim
               AND min(scholar_id) FILTER (WHERE taken) OVER claim
                   < max(scholar_id) FILTER (WHERE taken) OVER claim)) AS notable,
       unbeaten AND count(*) OVER so_far > 2 * count(*) OVER side_so_far - 1 AS upset
FROM stance, LATERAL (SELECT first_taken_win IS NOT NULL AND NOT lost AS unbeaten) u
WINDOW claim AS (PARTITION BY claim_id), so_far AS (claim ORDER BY first_taken_win),
       side AS (PARTITION BY claim_id, verdict), side_so_far AS (side ORDER BY first_taken_win)) due;

-- The place of the game that shows one side of a claim best: the first proof, or else the first
-- win of a scholar who never lost on that side, so that a refuted bluff is no witness.
CREATE FUNCTION witness_place(claim uuid, held boolean) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT coalesce(first_proof, first_taken_win, first_win) FROM stance
    WHERE claim_id = claim AND verdict = held AND first_win IS NOT NULL
    ORDER BY first_proof, lost, first_taken_win, first_win LIMIT 1
$$;

-- How many scholars have lost on one side of a claim.
CREATE FUNCTION losers(claim uuid, side boolean) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM stance WHERE claim_id = claim AND verdict = side AND lost
$$;

-- A status as the API gives it. `tried` is set where the winning side never made a move, and so
-- only saw the other fail.
CREATE FUNCTION status_json(claim uuid, status text, grounds text) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    settled verdict;
    tried bigint;
    word jsonb;
BEGIN
    IF grounds = 'settled' THEN
        SELECT * INTO settled FROM current_verdict WHERE claim_id = claim;
    END IF;
    IF grounds <> 'proof' THEN
        SELECT nullif(losers(claim, NOT held_verdict(status)), 0) INTO tried WHERE NOT EXISTS (
            SELECT FROM stance WHERE claim_id = claim AND verdict = held_verdict(status) AND moved);
    ELSIF grounds = 'proof' THEN
        SELECT outside_word(proof_game) INTO word FROM belief WHERE claim_id = claim;
    END IF;
    RETURN jsonb_build_object('status', coalesce(status, 'open'), 'grounds', grounds,
        'settled_among', settled.scholars, 'absent', settled.absent, 'tried', tried)
        || jsonb_strip_nulls(jsonb_build_object('on_word_of', word));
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

-- Of those who were first in one round, it goes to who put the claim forward, then to who has the
-- smallest share of faults, and then the highest payoff: the order of boards is luck.
CREATE VIEW breakthrough AS
SELECT f.lab_id, f.claim_id, f.scholar_id,
       CASE WHEN NOT f.verdict THEN 'refutation' WHEN g.response = 'strengthen' THEN 'strengthening'
            WHEN f.proposed THEN 'proposal' ELSE 'support' END AS kind,
       g.id AS game_id, g.played_at,
       coalesce(f.distance, CASE WHEN f.verdict AND g.response = 'strengthen' THEN g.distance END, 1)
           AS points
FROM (SELECT DISTINCT ON (s.lab_id, s.claim_id) s.*, o.distance
      FROM stance s JOIN belief b ON b.claim_id = s.claim_id AND s.verdict = held_verdict(b.status)
      LEFT JOIN ordered_claim o ON o.claim_id = s.claim_id
      LEFT JOIN standing r ON r.scholar_id = s.scholar_id
      WHERE s.earliest AND coalesce(o.was_record,
                s.notable OR (s.lab_id, s.claim_id) IN (SELECT lab_id, claim_id FROM posed_claim))
      ORDER BY s.lab_id, s.claim_id, s.proposed DESC, r.faults::float8 / nullif(r.encounters, 0),
               round(r.payoff::numeric, 6) DESC, s.first_taken_win) f
JOIN game g ON g.id = game_of(f.first_taken_win);
