-- PL/pgSQL keeps a function's plan, where SQL makes it again in each statement that calls it.
CREATE OR REPLACE FUNCTION play_time() RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT least(statement_timestamp(), beat_at + interval '0.5 seconds') - lost
            FROM play_clock);
END
$$;

-- Runners look for work whenever any prompt is stored.
CREATE INDEX ON scholar (id) WHERE kind = 'stored';

-- As before, but the lab's epoch is read once, where `judged_game` reads it for each game.
CREATE OR REPLACE FUNCTION rivalries(lab integer, tournament integer, after bigint, upto bigint)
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
          FROM any_judged_game g,
          -- A lab's own payoffs for the binary game may put either side ahead.
          LATERAL (SELECT (proponent_payoff - opponent_payoff)
                          / CASE winner WHEN proposer THEN 2 ELSE -2 END AS lead) of_winner
          WHERE lab_id = lab AND id > after AND id <= upto AND winner_id + loser_id IS NOT NULL
            AND epoch = (SELECT l.epoch FROM lab l WHERE l.id = rivalries.lab)
            AND (tournament IS NULL OR tournament_id = tournament)
          GROUP BY winner_id, loser_id) won,
    LATERAL (VALUES (winner_id, loser_id, winner_scored, winner_encounters, 0, 0),
                    (loser_id, winner_id, loser_scored, loser_encounters, unforced_losses, forfeited))
        seat (scholar_id, opponent_id, payoff, encounters, faults, forfeits)
    GROUP BY seat.scholar_id, seat.opponent_id
$$;
