-- What a game counts for is stored with it, as scg_game_score gives it, and SQL only sums it.

DROP VIEW judged_game, any_judged_game;
ALTER TABLE game DROP status_before;
DROP TYPE claim_status;

-- The expressions fill in the games that are stored already, in one rewrite of the table.
ALTER TABLE game
    ADD winner_payoff float8 NOT NULL GENERATED ALWAYS AS (CASE
        WHEN winner IS NULL OR verifier + falsifier IS NULL OR settling THEN 0
        WHEN proponent_payoff IS NOT NULL THEN least(1, greatest(0,
            CASE winner WHEN proposer THEN proponent_payoff - opponent_payoff
                        ELSE opponent_payoff - proponent_payoff END / 2))
        WHEN forced <> winner THEN 0 ELSE margin END) STORED,
    ADD loser_payoff float8 NOT NULL GENERATED ALWAYS AS (CASE
        WHEN winner IS NULL OR verifier + falsifier IS NULL OR settling THEN 0
        ELSE least(1, greatest(0,
            CASE winner WHEN proposer THEN opponent_payoff - proponent_payoff
                        ELSE proponent_payoff - opponent_payoff END / 2)) END) STORED,
    -- Whether it counts as that player's encounter.
    ADD winner_encounter boolean NOT NULL GENERATED ALWAYS AS (
        winner IS NOT NULL AND verifier + falsifier IS NOT NULL AND NOT settling
        AND (proponent_payoff IS NOT NULL OR forced IS DISTINCT FROM winner)) STORED,
    ADD loser_encounter boolean NOT NULL GENERATED ALWAYS AS (
        winner IS NOT NULL AND verifier + falsifier IS NOT NULL AND NOT settling
        AND (proponent_payoff IS NOT NULL OR coalesce(forced, winner) = winner)) STORED,
    ADD fault boolean NOT NULL GENERATED ALWAYS AS ( -- of the loser
        winner IS NOT NULL AND verifier + falsifier IS NOT NULL AND NOT settling
        AND coalesce(forced, winner) = winner) STORED,
    ADD is_evidence boolean NOT NULL GENERATED ALWAYS AS (
        ended NOT IN ('forfeit', 'void') AND forced IS DISTINCT FROM winner AND NOT settling
        AND CASE winner WHEN 'verifier' THEN verifier ELSE falsifier END IS NOT NULL) STORED;
ALTER TABLE game
    ALTER winner_payoff DROP EXPRESSION, ALTER loser_payoff DROP EXPRESSION,
    ALTER winner_encounter DROP EXPRESSION, ALTER loser_encounter DROP EXPRESSION,
    ALTER fault DROP EXPRESSION, ALTER is_evidence DROP EXPRESSION;

-- A game of any epoch, with its players by their outcome. `evidence` is the winner's verdict on the
-- claim, where that is evidence. `payoff` is the winner's, where the loser has a fault.
CREATE VIEW any_judged_game AS
SELECT g.*, who.winner_id, who.loser_id,
       CASE WHEN g.is_evidence THEN g.winner = 'verifier' END AS evidence,
       CASE WHEN g.fault THEN g.winner_payoff END AS payoff,
       g.is_evidence AND NOT EXISTS (
           SELECT FROM held h
           WHERE h.claim_id = g.claim_id AND h.scholar_id = who.winner_id AND h.epoch = g.epoch
             AND h.position = g.winner AND h.since_game <= g.id) AS retired
FROM game g,
LATERAL (SELECT CASE g.winner WHEN 'verifier' THEN g.verifier
                              WHEN 'falsifier' THEN g.falsifier END AS winner_id,
                CASE g.winner WHEN 'verifier' THEN g.falsifier
                              WHEN 'falsifier' THEN g.verifier END AS loser_id) who;

-- The games that count: those judged by the lab's present meaning.
CREATE VIEW judged_game AS
SELECT * FROM any_judged_game g WHERE epoch = (SELECT epoch FROM lab WHERE id = g.lab_id);

ALTER TABLE meeting RENAME encounters TO first_encounters;
ALTER TABLE meeting ADD second_encounters bigint NOT NULL DEFAULT 0;
UPDATE meeting SET second_encounters = first_encounters;

-- What the rows of `meeting` should hold, by the games as they were played.
CREATE VIEW played_meeting AS
SELECT g.tournament_id, least(w.place, l.place) AS first, greatest(w.place, l.place) AS second,
       count(*) FILTER (WHERE CASE WHEN first_won THEN winner_encounter ELSE loser_encounter END)
           AS first_encounters,
       count(*) FILTER (WHERE CASE WHEN first_won THEN loser_encounter ELSE winner_encounter END)
           AS second_encounters,
       count(*) FILTER (WHERE fault AND NOT first_won) AS first_faults,
       count(*) FILTER (WHERE fault AND first_won) AS second_faults,
       sum(CASE WHEN first_won THEN winner_payoff ELSE loser_payoff END) AS first_payoff,
       sum(CASE WHEN first_won THEN loser_payoff ELSE winner_payoff END) AS second_payoff
FROM any_judged_game g
JOIN entrant w ON (w.tournament_id, w.scholar_id) = (g.tournament_id, winner_id)
JOIN entrant l ON (l.tournament_id, l.scholar_id) = (g.tournament_id, loser_id),
LATERAL (SELECT w.place < l.place AS first_won) outcome
WHERE replaces IS NULL AND g.tournament_id IN (SELECT tournament_id FROM meeting)
GROUP BY 1, 2, 3;

-- Where latecomers joined, the sums began late, and are not those of all the games.
UPDATE meeting m
SET (first_encounters, second_encounters, first_payoff, second_payoff)
  = (p.first_encounters, p.second_encounters, p.first_payoff, p.second_payoff)
FROM played_meeting p JOIN tournament t ON t.id = p.tournament_id AND NOT t.latecomers
WHERE (m.tournament_id, m.first, m.second) = (p.tournament_id, p.first, p.second);

-- Draws count towards strength, so the strength service starts every lab over. The samples of past
-- standings stay.
TRUNCATE rivalry, standing, tournament_cursor, tournament_rivalry;
UPDATE strength_cursor SET last_game = 0;
