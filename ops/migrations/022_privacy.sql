-- What stays hidden: claims that were posed so, imports by invitation, and who a user is.

-- The tournaments on hidden claims that have not finished. One that was cancelled stays among them,
-- so that its list can be used again.
CREATE FUNCTION withheld_tournaments() RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM tournament WHERE hidden AND state <> 'finished')
$$;

CREATE OR REPLACE FUNCTION secret_tournaments() RETURNS integer[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT id FROM tournament
                 WHERE state IN ('scheduled', 'running') AND NOT hidden AND format <> 'open')
        || withheld_tournaments()
$$;

-- A withheld tournament's games change no held position, since that would retire evidence in
-- public. This works out again the positions that its games bear on, from all the games that count,
-- by the rules of services/matcher/results/positions.c. Statistics may be from before the tournament, so it
-- only looks rows up by their keys, and joins nothing.
CREATE FUNCTION replay_positions(tournament integer) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    t tournament := (SELECT x FROM tournament x WHERE id = tournament);
    withheld integer[] := withheld_tournaments();
    history record;
    holds side;
    since bigint;
    version_held integer;
BEGIN
    UPDATE lab_head SET changes = changes + 1 WHERE lab_id = t.lab_id;
    FOR history IN
        WITH touched AS (
            SELECT DISTINCT claim_id FROM game
            WHERE lab_id = t.lab_id AND id > t.after_game AND tournament_id = t.id AND NOT settling),
        event AS (
            SELECT g.claim_id, epoch, scholar_id, tournament_id = t.id AS own, 2 * id AS at, side,
                coalesce(tournament_id, 0) <> ALL (withheld) AS counts, side = winner AS won,
                replaces IS NOT NULL AS rejudged,
                CASE WHEN replaces IS NOT NULL THEN 0
                     WHEN match_id IS NULL THEN (
                         SELECT coalesce(max(version), 0) FROM avatar_version v
                         WHERE v.scholar_id = player.scholar_id AND pushed_at <= played_at)
                     ELSE coalesce(
                         (SELECT CASE player.scholar_id WHEN first THEN first_version
                                 ELSE second_version END FROM match WHERE id = match_id),
                         (SELECT avatar_version FROM entrant e
                          WHERE (e.tournament_id, e.scholar_id) = (g.tournament_id, player.scholar_id)))
                END AS version
            FROM touched, LATERAL (SELECT * FROM game WHERE claim_id = touched.claim_id OFFSET 0) g,
            LATERAL (VALUES (verifier, 'verifier'::side), (falsifier, 'falsifier'))
                player (scholar_id, side)
            WHERE ended NOT IN ('forfeit', 'void') AND side IS DISTINCT FROM forced AND NOT settling
            UNION ALL
            SELECT claim_id, epoch, scholar_id, false, 2 * after_game + 1, NULL, true, false, false, 0
            FROM revision WHERE lab_id = t.lab_id)
        SELECT claim_id, epoch, scholar_id, array_agg(at / 2 ORDER BY at) AS games,
            array_agg(side ORDER BY at) AS sides, array_agg(counts ORDER BY at) AS counts,
            array_agg(won ORDER BY at) AS wins, array_agg(rejudged ORDER BY at) AS rejudged,
            array_agg(version ORDER BY at) AS versions
        FROM event GROUP BY 1, 2, 3 HAVING bool_or(own)
    LOOP
        holds := NULL;
        FOR i IN 1 .. cardinality(history.games) LOOP
            CONTINUE WHEN NOT history.counts[i]
                OR history.rejudged[i] AND holds IS NOT NULL AND version_held <> 0;
            IF holds <> history.sides[i] THEN
                INSERT INTO revision (lab_id, epoch, scholar_id, claim_id, position, after_game)
                VALUES (t.lab_id, history.epoch, history.scholar_id, history.claim_id,
                        history.sides[i], history.games[i] - 1);
            END IF;
            IF holds IS DISTINCT FROM history.sides[i] THEN
                since := history.games[i];
            END IF;
            holds := CASE WHEN history.wins[i] THEN history.sides[i] END;
            version_held := history.versions[i];
        END LOOP;
        DELETE FROM held
        WHERE (claim_id, scholar_id, epoch) = (history.claim_id, history.scholar_id, history.epoch);
        IF holds IS NOT NULL THEN
            INSERT INTO held VALUES (history.claim_id, history.scholar_id, history.epoch, holds,
                                     version_held, since);
        END IF;
    END LOOP;
END
$$;

SELECT replay_positions(id) FROM unnest(withheld_tournaments()) id;

-- A label could give away a hidden claim: its presence, or its words.
CREATE FUNCTION labels_are_public(lab integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT NOT EXISTS (
        SELECT FROM tournament t WHERE lab_id = lab AND hidden AND CASE state
            WHEN 'finished' THEN false
            WHEN 'cancelled' THEN EXISTS (
                SELECT FROM game WHERE lab_id = lab AND id > t.after_game AND id <= t.last_game
                  AND tournament_id = t.id AND NOT claim_is_public(claim_id))
            ELSE true END)
$$;

-- A lab's source holds that of its imports, and theirs. `imports` is {NAME: VERSION}.
CREATE FUNCTION closed_imports(imports jsonb, reader integer) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    WITH RECURSIVE imported (name, version) AS (
        SELECT * FROM jsonb_each_text(closed_imports.imports)
        UNION
        SELECT deeper.* FROM imported i JOIN lab USING (name)
        JOIN lab_version v ON (v.lab_id, v.version) = (lab.id, i.version::integer),
        jsonb_each_text(v.imports) deeper)
    SELECT l.name FROM current_lab l
    WHERE l.name IN (SELECT name FROM imported) AND l.settings ->> 'visibility' <> 'public'
      AND l.owner_id IS DISTINCT FROM reader
      AND NOT EXISTS (SELECT FROM member WHERE lab_id = l.id AND account_id = reader)
    ORDER BY l.name;
END
$$;

CREATE OR REPLACE FUNCTION may_read_lab(lab lab, reader integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT lab.owner_id = reader
        OR EXISTS (SELECT FROM member WHERE lab_id = lab.id AND account_id = reader)
        OR EXISTS (SELECT FROM lab_version
                   WHERE lab_id = lab.id AND version = lab.version
                     AND settings ->> 'visibility' = 'public'
                     AND (imports = '{}' OR NOT EXISTS (SELECT closed_imports(imports, reader))))
$$;

-- For one who may read the lab. Anyone may join a lab once it has dropped an import, so being a
-- member opens an earlier version only as far as the present one imports the same labs.
CREATE FUNCTION may_read_version(v lab_version, reader integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT owner_id = reader OR NOT EXISTS (
        SELECT closed_imports(v.imports, reader) EXCEPT SELECT closed_imports(imports, reader))
    FROM current_lab WHERE id = v.lab_id
$$;

-- A roster named an account that its owner did not make. The gateway writes this.
CREATE TABLE lab_invitation (
    account_id integer NOT NULL REFERENCES account,
    lab_id integer NOT NULL REFERENCES lab,
    invited_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, lab_id)
);
CREATE INDEX ON lab_invitation (lab_id);

-- The user joined, or an administrator let them in. An owner alone cannot make it true.
ALTER TABLE member ADD accepted boolean NOT NULL DEFAULT false;

-- Those who are in a lab, as its owner sees them. A full name and an address show if the owner's
-- own roster gave them, or once the user has accepted or taken part.
CREATE VIEW lab_user AS
SELECT known.lab_id, a.id AS account_id, a.name,
       CASE WHEN shown THEN a.full_name END AS full_name, CASE WHEN shown THEN a.email END AS email,
       shown AND a.invitation IS NOT NULL AS invited, joined_at
FROM (SELECT lab_id, account_id, accepted, joined_at FROM member
      UNION ALL SELECT lab_id, account_id, false, NULL FROM lab_invitation) known
JOIN account a ON a.id = known.account_id JOIN lab ON lab.id = known.lab_id,
LATERAL (SELECT accepted OR lab.owner_id IN (1, a.id) OR lab.owner_id IS NOT DISTINCT FROM a.listed_by
             OR EXISTS (SELECT FROM scholar WHERE account_id = a.id AND lab_id = lab.id)
             AS shown) consent;

-- A whole lab's sums leave out the hidden tournaments that are not revealed. The lab's epoch is read
-- once, where `judged_game` reads it for each game.
CREATE OR REPLACE FUNCTION rivalries(lab integer, tournament integer, after bigint, upto bigint)
RETURNS TABLE (scholar_id integer, opponent_id integer,
               payoff float8, encounters bigint, faults bigint, forfeits bigint)
LANGUAGE sql STABLE AS $$
    SELECT seat.scholar_id, seat.opponent_id, sum(seat.payoff),
           sum(seat.encounters)::bigint, sum(seat.faults)::bigint, sum(seat.forfeits)::bigint
    FROM (SELECT winner_id, loser_id,
                 sum(winner_payoff) AS winner_scored, sum(loser_payoff) AS loser_scored,
                 count(*) FILTER (WHERE winner_encounter) AS winner_encounters,
                 count(*) FILTER (WHERE loser_encounter) AS loser_encounters,
                 count(*) FILTER (WHERE fault) AS loser_faults,
                 count(*) FILTER (WHERE ended = 'forfeit') AS forfeited
          FROM any_judged_game
          WHERE lab_id = lab AND id > after AND id <= upto AND (winner_encounter OR loser_encounter)
            AND epoch = (SELECT l.epoch FROM lab l WHERE l.id = rivalries.lab)
            AND CASE WHEN tournament IS NOT NULL THEN tournament_id = tournament
                ELSE coalesce(tournament_id, 0) <> ALL (ARRAY(
                    SELECT t.id FROM strength_cursor c, hidden_tournaments(lab, revealed) t
                    WHERE c.lab_id = lab)) END
          GROUP BY winner_id, loser_id) won,
    LATERAL (VALUES (winner_id, loser_id, winner_scored, winner_encounters, 0, 0),
                    (loser_id, winner_id, loser_scored, loser_encounters, loser_faults, forfeited))
        seat (scholar_id, opponent_id, payoff, encounters, faults, forfeits)
    GROUP BY seat.scholar_id, seat.opponent_id
$$;

-- Who may enter a tournament, with which version. `lot` orders them by the seed and their names.
-- Prompts go where the scholar's present kind says, so a version of another kind can play only if
-- it needs none. A person is one of a user's entries, and gives way to avatars that fill them.
CREATE OR REPLACE VIEW eligible AS
SELECT t.id AS tournament_id, t.format, s.id AS scholar_id, v.version AS avatar_version,
       md5(t.seed || ' ' || s.name) COLLATE "C" AS lot
FROM tournament t JOIN scholar s USING (lab_id),
LATERAL (SELECT version, kind FROM avatar_version
         WHERE scholar_id = s.id
           AND (pushed_at > t.deadline AND s.id IS DISTINCT FROM t.against) IS NOT TRUE
         ORDER BY version DESC LIMIT 1) v
WHERE s.id <> ALL (t.excused) AND s.version > 0 AND v.kind IN ('hosted', s.kind)
  AND (s.id = t.against OR CASE t.entrants
    WHEN 'avatars' THEN v.kind <> 'person' WHEN 'people' THEN v.kind = 'person'
    WHEN 'hosted' THEN v.kind = 'hosted' WHEN 'handed-in' THEN v.kind IN ('hosted', 'stored')
    ELSE v.kind <> 'person' OR (
        SELECT s.account_id IN (1, owner_id) OR (settings ->> 'entries_per_user')::integer > (
            SELECT count(*) FROM scholar
            WHERE account_id = s.account_id AND lab_id = l.id AND kind <> 'person')
        FROM current_lab l WHERE l.id = t.lab_id) END);

-- `all` was the default on hidden claims too.
UPDATE tournament SET plan = plan || '{"entrants": "handed-in"}'
WHERE state = 'scheduled' AND hidden AND (format = 'gauntlet' OR deadline IS NOT NULL)
  AND entrants = 'all';
