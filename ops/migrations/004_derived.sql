-- What follows from the games. All of it can be rebuilt from them.

-- What each scholar did against each opponent in a lab's games with ids in (after, upto]; with a
-- tournament, in those of its games only. A scholar is unforced in exactly one game of an
-- encounter, so the sums of two ranges add up even where they part a pair of test games.
CREATE FUNCTION rivalries(lab integer, tournament integer, after bigint, upto bigint)
RETURNS TABLE (scholar_id integer, opponent_id integer,
               payoff float8, encounters bigint, faults bigint, forfeits bigint)
LANGUAGE sql STABLE AS $$
    SELECT seat.scholar_id, seat.opponent_id, sum(seat.payoff),
           sum(seat.encounters)::bigint, sum(seat.faults)::bigint, sum(seat.forfeits)::bigint
    FROM (SELECT winner_id, loser_id, coalesce(sum(g.payoff), 0) AS scored,
                 count(g.evidence) + count(*) FILTER (WHERE ended = 'forfeit') AS unforced_wins,
                 count(g.payoff) AS unforced_losses,
                 count(*) FILTER (WHERE ended = 'forfeit') AS forfeited
          FROM judged_game g
          WHERE lab_id = lab AND id > after AND id <= upto AND ended <> 'void'
            AND (tournament IS NULL OR tournament_id = tournament)
          GROUP BY winner_id, loser_id) won,
    LATERAL (VALUES (winner_id, loser_id, scored, unforced_wins, 0, 0),
                    (loser_id, winner_id, 0, unforced_losses, unforced_losses, forfeited))
        seat (scholar_id, opponent_id, payoff, encounters, faults, forfeits)
    GROUP BY seat.scholar_id, seat.opponent_id
$$;

-- The strength service writes these three.

CREATE TABLE strength_cursor (
    lab_id integer PRIMARY KEY,
    last_game bigint NOT NULL DEFAULT 0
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

-- The belief service writes these two.

-- A sweep weighs claims again, in the order of their ids, after strengths or the rule have changed.
CREATE TABLE belief_cursor (
    lab_id integer PRIMARY KEY,
    last_game bigint NOT NULL DEFAULT 0,    -- the games up to this one are counted
    settled_game bigint NOT NULL DEFAULT 0, -- and no belief rests on strengths older than this one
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
