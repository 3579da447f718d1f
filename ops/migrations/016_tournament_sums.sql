-- Sums over a long tournament's earlier games, so that its standings read only the latest ones.
-- The strength service writes both tables, and empties them when it starts a lab over.

CREATE TABLE tournament_cursor (
    tournament_id integer PRIMARY KEY,
    last_game bigint NOT NULL
);

-- `rivalries` of the tournament, up to its cursor.
CREATE TABLE tournament_rivalry (
    tournament_id integer NOT NULL,
    scholar_id integer NOT NULL,
    opponent_id integer NOT NULL,
    payoff float8 NOT NULL,
    encounters bigint NOT NULL,
    faults bigint NOT NULL,
    forfeits bigint NOT NULL,
    PRIMARY KEY (tournament_id, scholar_id, opponent_id)
) WITH (fillfactor = 70);

-- `rivalries` of all of a tournament's games, however far the strength service has come.
CREATE FUNCTION tournament_rivalries(wanted integer)
RETURNS TABLE (scholar_id integer, opponent_id integer,
               payoff float8, encounters bigint, faults bigint, forfeits bigint)
LANGUAGE sql STABLE AS $$
    SELECT r.scholar_id, r.opponent_id, sum(r.payoff),
           sum(r.encounters)::bigint, sum(r.faults)::bigint, sum(r.forfeits)::bigint
    FROM tournament t
    LEFT JOIN tournament_cursor summed ON summed.tournament_id = t.id AND EXISTS (
        SELECT FROM strength_cursor c JOIN lab ON (lab.id, lab.epoch) = (c.lab_id, c.epoch)
        WHERE lab.id = t.lab_id),
    LATERAL (SELECT scholar_id, opponent_id, payoff, encounters, faults, forfeits
             FROM tournament_rivalry WHERE tournament_id = summed.tournament_id
             UNION ALL
             SELECT * FROM rivalries(t.lab_id, t.id, coalesce(summed.last_game, t.after_game),
                                     t.last_game)) r
    WHERE t.id = wanted
    GROUP BY r.scholar_id, r.opponent_id
$$;
