-- What follows from the games. All of it can be rebuilt from them.

-- What each scholar did against each opponent in a lab's games with ids in (after, upto]; with a
-- tournament, in those of its games only. A scholar is unforced in exactly one game of a
-- CAG, so the sums of two ranges add up even where they part a pair of test games.
CREATE FUNCTION rivalries(lab integer, tournament integer, after bigint, upto bigint)
RETURNS TABLE (scholar_id integer, opponent_id integer,
               payoff float8, encounters bigint, faults bigint, forfeits bigint)
LANGUAGE sql STABLE AS $$
    SELECT seat.scholar_id, seat.opponent_id, coalesce(sum(seat.payoff), 0),
           sum(seat.encounters)::bigint, sum(seat.faults)::bigint, sum(seat.forfeits)::bigint
    FROM (SELECT winner_id, loser_id,
                 sum(CASE WHEN response IS NULL THEN g.payoff ELSE least(1, greatest(0, lead)) END)
                     AS winner_scored,
                 sum(least(1, -lead)) FILTER (WHERE lead < 0) AS loser_scored,
                 count(*) FILTER (WHERE response IS NOT NULL OR forced IS DISTINCT FROM winner)
                     AS winner_encounters,
                 count(*) FILTER (WHERE response IS NOT NULL OR g.payoff IS NOT NULL)
                     AS loser_encounters,
                 count(g.payoff) AS unforced_losses,
                 count(*) FILTER (WHERE ended = 'forfeit') AS forfeited
          FROM judged_game g,
          -- A lab's own payoffs for the binary game may put either side ahead.
          LATERAL (SELECT (proponent_payoff - opponent_payoff)
                          / CASE winner WHEN proposer THEN 2 ELSE -2 END AS lead) of_winner
          WHERE lab_id = lab AND id > after AND id <= upto AND winner_id + loser_id IS NOT NULL
            AND (tournament IS NULL OR tournament_id = tournament)
          GROUP BY winner_id, loser_id) won,
    LATERAL (VALUES (winner_id, loser_id, winner_scored, winner_encounters, 0, 0),
                    (loser_id, winner_id, loser_scored, loser_encounters, unforced_losses, forfeited))
        seat (scholar_id, opponent_id, payoff, encounters, faults, forfeits)
    GROUP BY seat.scholar_id, seat.opponent_id
$$;

-- The strength service writes these four.

CREATE TABLE strength_cursor (
    lab_id integer PRIMARY KEY,
    last_game bigint NOT NULL DEFAULT 0,
    epoch integer NOT NULL DEFAULT 1
);

-- `rivalries` of the whole lab, up to the cursor.
CREATE TABLE rivalry (
    lab_id integer NOT NULL,
    scholar_id integer NOT NULL,
    opponent_id integer NOT NULL,
    payoff float8 NOT NULL,
    encounters bigint NOT NULL,
    faults bigint NOT NULL,
    forfeits bigint NOT NULL,
    PRIMARY KEY (lab_id, scholar_id, opponent_id)
) WITH (fillfactor = 70);

-- A scholar with no row has not played.
CREATE TABLE standing (
    scholar_id integer PRIMARY KEY,
    lab_id integer NOT NULL,
    strength float8 NOT NULL,
    payoff float8 NOT NULL,
    encounters bigint NOT NULL,
    passed bigint NOT NULL GENERATED ALWAYS AS (encounters - faults) STORED,
    faults bigint NOT NULL,
    forfeits bigint NOT NULL,
    circle integer NOT NULL -- scholars of different circles are linked by no games
) WITH (fillfactor = 50);
CREATE INDEX ON standing (lab_id);

-- A sample of a standing whenever the scholar's encounters have grown by a tenth.
CREATE TABLE past_standing (
    scholar_id integer NOT NULL,
    encounters bigint NOT NULL,
    strength float8 NOT NULL,
    played_at timestamptz NOT NULL, -- of the lab's newest game then
    PRIMARY KEY (scholar_id, encounters)
);

-- The belief service writes these two.

-- A sweep weighs claims again, in the order of their ids, after strengths or the rule have changed.
CREATE TABLE belief_cursor (
    lab_id integer PRIMARY KEY,
    last_game bigint NOT NULL DEFAULT 0,    -- the games up to this one are counted
    settled_game bigint NOT NULL DEFAULT 0, -- and no belief rests on strengths older than this one
    last_revision bigint NOT NULL DEFAULT 0,
    epoch integer NOT NULL DEFAULT 1,
    rule text,                              -- the `belief` setting in use
    sweep_after uuid,                       -- how far the sweep has come; null between sweeps
    sweep_game bigint NOT NULL DEFAULT 0,   -- `settled_game`, once the sweep ends
    sweep_all boolean NOT NULL DEFAULT false -- of every claim, and not only the contested
);

-- Drawn under the lock on a lab's cursor, so within a lab it follows the order of commits.
CREATE SEQUENCE belief_change;

-- A claim with no row has not been played, and is open.
CREATE TABLE belief (
    claim_id uuid PRIMARY KEY,
    lab_id integer NOT NULL,
    belief float8,
    status text NOT NULL CHECK (status IN (
        'open', 'disputed', 'believed-true', 'believed-false', 'proved-true', 'proved-false')),
    games bigint NOT NULL,
    evidence_for bigint NOT NULL, -- pieces that are not retired
    evidence_against bigint NOT NULL,
    proof_game bigint,
    -- Only then does the belief depend on strengths.
    contested boolean NOT NULL GENERATED ALWAYS AS (evidence_for > 0 AND evidence_against > 0) STORED,
    change bigint NOT NULL DEFAULT nextval('belief_change') -- drawn again when the status changes
) WITH (fillfactor = 70);
CREATE INDEX ON belief (lab_id, change);
CREATE INDEX ON belief (lab_id, claim_id) WHERE contested;

-- How far each lab's beliefs have caught up: 0 while a new setting, meaning or revision waits.
CREATE VIEW settled_belief AS
SELECT c.lab_id,
       CASE WHEN c.rule = v.settings ->> 'belief' AND c.epoch = lab.epoch AND NOT EXISTS (
                SELECT FROM revision r
                WHERE r.lab_id = c.lab_id AND r.id > c.last_revision AND r.after_game <= c.last_game)
            THEN c.settled_game ELSE 0 END AS last_game
FROM belief_cursor c JOIN lab ON lab.id = c.lab_id
JOIN lab_version v ON (v.lab_id, v.version) = (lab.id, lab.version);
