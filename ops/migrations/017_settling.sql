-- Settling claims by play; docs/playing/settling.md has the rules. The matcher writes these tables.

-- Who asked for it, and is charged for it. Members start those of `scg ask` and `scg challenge`.
ALTER TABLE tournament ADD started_by integer REFERENCES account;
UPDATE tournament SET started_by = (SELECT owner_id FROM lab WHERE id = lab_id);
CREATE INDEX ON tournament (started_by, lab_id, created_at);

-- Its games up to this one have been searched for wins that earn a challenge.
ALTER TABLE tournament ADD checked_game bigint NOT NULL DEFAULT 0;

-- The seed of a tournament that another gives rise to.
CREATE FUNCTION derived_seed(seed text, use text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT ('x' || left(md5(seed || ' ' || use), 15))::bit(60)::bigint::text
$$;

-- In a settling one scholar has several matches a round, and may meet itself.
ALTER TABLE match
    DROP CONSTRAINT match_tournament_id_round_first_key,
    ADD UNIQUE (tournament_id, round, board),
    ADD claim_ids uuid[], -- in place of `topics`: a stored claim for each encounter
    ADD poll boolean NOT NULL DEFAULT false; -- `first` is asked its positions, and plays no game

-- Such a game is no evidence, changes no held position and moves no strength.
ALTER TABLE game ADD settling boolean NOT NULL DEFAULT false;
CREATE INDEX ON game (tournament_id, round) WHERE settling;

-- A challenge that fails leaves the verdict `upheld`.
CREATE TYPE settling_state AS ENUM ('running', 'proved', 'settled', 'unsettled', 'upheld');

-- The play for one claim in one tournament.
CREATE TABLE settling (
    tournament_id integer NOT NULL REFERENCES tournament,
    claim_id uuid NOT NULL,
    lab_id integer NOT NULL,
    epoch integer NOT NULL,
    challenges integer, -- the tournament whose verdict on the claim this one attacks
    state settling_state NOT NULL DEFAULT 'running',
    -- What was proved or settled. While it runs: what has been proved, if anything.
    truth boolean,
    reason text, -- why it is unsettled, or upheld
    scholars integer NOT NULL DEFAULT 0, -- how many gave a position, or played in a challenge
    absent integer NOT NULL DEFAULT 0,   -- how many left the field without being out
    disputes boolean NOT NULL DEFAULT false, -- the challenger has put out the first defenders
    PRIMARY KEY (tournament_id, claim_id)
);
CREATE INDEX ON settling (claim_id, epoch);
CREATE INDEX ON settling (lab_id, epoch);

-- A `waiting` seat stands, but has not been called to defend against this challenger.
CREATE TYPE seat_state AS ENUM ('standing', 'waiting', 'out', 'absent');

CREATE TABLE settling_seat (
    tournament_id integer NOT NULL,
    claim_id uuid NOT NULL,
    side side NOT NULL,
    scholar_id integer NOT NULL,
    avatar_version integer NOT NULL,
    chosen boolean NOT NULL, -- the scholar's position, given before any game; or a challenger
    state seat_state NOT NULL,
    wins integer NOT NULL DEFAULT 0,
    losses integer NOT NULL DEFAULT 0,
    tested boolean NOT NULL DEFAULT false, -- it has won against another user's entry
    left_in integer, -- the round that it was out or absent after
    gone_in integer, -- the round in which its scholar forfeited or withdrew, even if it was out
    lost_to integer, -- the scholar who dealt its last loss
    turn integer NOT NULL DEFAULT 0, -- the order in which defenders are called; 0 for never
    stepped_in integer, -- the round during which it asked to be called
    PRIMARY KEY (tournament_id, claim_id, side, scholar_id)
) WITH (fillfactor = 70);

CREATE VIEW person_entrant AS
SELECT tournament_id, scholar_id FROM entrant e JOIN avatar_version v USING (scholar_id)
WHERE v.version = e.avatar_version AND v.kind = 'person';

CREATE SEQUENCE verdict_change;

-- The verdict in force on each claim that has been settled. Proofs are in `game`, and outrank it.
CREATE TABLE verdict (
    claim_id uuid NOT NULL,
    epoch integer NOT NULL,
    lab_id integer NOT NULL,
    tournament_id integer NOT NULL, -- of the settling that gave it
    truth boolean NOT NULL,
    -- A challenger has put out the first defenders, or none is left. The claim is then `disputed`.
    disputed boolean NOT NULL DEFAULT false,
    scholars integer NOT NULL, -- among how many it was settled
    absent integer NOT NULL,
    -- Drawn again at each change, under the lock on the lab's head: so in the order of commits.
    change bigint NOT NULL DEFAULT nextval('verdict_change'),
    PRIMARY KEY (claim_id, epoch)
);
CREATE INDEX ON verdict (lab_id, change);

-- The seats that have won a settling or a challenge, and have not fallen in a later one. Their wins
-- and losses are over all of those.
CREATE VIEW standing_seat AS
SELECT s.claim_id, s.epoch, s.truth, seat.side, seat.scholar_id, seat.avatar_version,
       seat.wins + since.wins AS wins, seat.losses + since.losses AS losses
FROM settling s JOIN settling_seat seat USING (tournament_id, claim_id),
LATERAL (SELECT coalesce(sum(again.wins), 0) AS wins, coalesce(sum(again.losses), 0) AS losses,
                bool_or(again.state = 'out' OR again.state = 'absent' AND challenges IS NOT NULL)
                    AS fell
         FROM settling later JOIN settling_seat again USING (tournament_id, claim_id)
         WHERE (claim_id, later.epoch) = (s.claim_id, s.epoch) AND later.state <> 'running'
           AND tournament_id > s.tournament_id
           AND (again.side, again.scholar_id, again.avatar_version)
               = (seat.side, seat.scholar_id, seat.avatar_version)) since
WHERE s.state = 'settled' AND seat.state = 'standing' AND fell IS NOT TRUE;

CREATE FUNCTION has_secret_moves(families jsonb, family text) RETURNS boolean
LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_path_exists(families, '$[*] ? (@.name == $name).points[*] ? (@.secret == true)',
                             jsonb_build_object('name', family))
$$;

CREATE FUNCTION is_proved(claim uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM belief WHERE claim_id = claim AND status LIKE 'proved-%')
$$;

-- A claim whose verdict a running challenge disputes is left to that challenge.
CREATE FUNCTION is_settled(claim uuid, meaning integer) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM verdict
                   WHERE (claim_id, epoch) = (claim, meaning) AND (NOT disputed OR EXISTS (
                       SELECT FROM settling WHERE (claim_id, epoch) = (claim, meaning)
                                              AND state = 'running' AND disputes)))
$$;

-- The played claims that are neither proved nor settled.
CREATE VIEW unsettled_claim AS
SELECT b.lab_id, b.claim_id, c.family, b.status, has_secret_moves(l.families, c.family) AS secret
FROM belief b JOIN claim c ON c.id = b.claim_id JOIN current_lab l ON l.id = b.lab_id
WHERE b.status NOT LIKE 'proved-%' AND NOT is_settled(b.claim_id, l.epoch);
