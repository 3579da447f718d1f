-- Settling claims by play; docs/settling.md has the rules. The matcher writes these tables.

-- Who asked for it, and is charged for it. Members start those of `scg ask` and `scg challenge`.
ALTER TABLE tournament ADD started_by integer REFERENCES account;
UPDATE tournament SET started_by = (SELECT owner_id FROM lab WHERE id = lab_id);
CREATE INDEX ON tournament (started_by, lab_id, created_at);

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
    fell_to integer, -- the scholar who dealt its last loss
    turn integer NOT NULL DEFAULT 0, -- the order in which defenders are called; 0 for never
    PRIMARY KEY (tournament_id, claim_id, side, scholar_id)
) WITH (fillfactor = 70);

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
