-- Tournaments and what comes of them. The matcher writes these.

CREATE TYPE side AS ENUM ('verifier', 'falsifier');
CREATE TYPE ending AS ENUM ('leaf', 'illegal', 'resigned', 'timeout', 'crashed', 'forfeit', 'void');

-- A lab's newest game. Whoever stores games locks this row first and draws their ids after, so
-- within a lab ids follow the order of commits, and a reader's cursor can skip nothing.
CREATE TABLE lab_head (
    lab_id integer PRIMARY KEY REFERENCES lab,
    last_game bigint NOT NULL DEFAULT 0,
    games bigint NOT NULL DEFAULT 0,
    changes bigint NOT NULL DEFAULT 0 -- goes up with each transaction that may change `held`
);

CREATE TABLE tournament (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key uuid NOT NULL UNIQUE,
    lab_id integer NOT NULL REFERENCES lab,
    lab_version integer NOT NULL,
    -- {"format", "claims", "game", "entrants", "family", "seed": digits, "rounds", "cycles", "encounters",
    --  "family_given": whether the owner named the family, and wants no pending claim of another,
    --  "proposed": whether a parameter is left to the proposer,
    --  "sweep": [the owner's parameters as canonical text; "{}" for none],
    --  "posed": in place of the sweep, the owner's list as match.topics has it,
    --  "strongest": how many hosted avatars enter, where not all do,
    --  "hidden", "against", "at", "deadline": for the columns below}
    -- "rounds" and "encounters" are null where the owner left them to their defaults.
    plan jsonb NOT NULL,
    state text NOT NULL CHECK (state IN ('scheduled', 'running', 'finished', 'cancelled')),
    round integer NOT NULL DEFAULT 0,
    rounds integer NOT NULL DEFAULT 0,     -- 0 in open play
    encounters integer NOT NULL DEFAULT 0, -- a match's length
    unfinished integer NOT NULL DEFAULT 0, -- matches that are still to be played
    matches_planned bigint NOT NULL DEFAULT 0, -- an estimate, for showing progress
    matches_played bigint NOT NULL DEFAULT 0,
    games bigint NOT NULL DEFAULT 0,
    void_games bigint NOT NULL DEFAULT 0,
    void_reason text, -- the first
    after_game bigint NOT NULL DEFAULT 0, -- the lab's newest game when it started
    last_game bigint NOT NULL DEFAULT 0,
    warning text, -- from the start
    reason text,  -- why it ended early
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz,
    format text NOT NULL GENERATED ALWAYS AS (plan ->> 'format') STORED,
    seed text NOT NULL GENERATED ALWAYS AS (plan ->> 'seed') STORED,
    entrants text GENERATED ALWAYS AS (plan ->> 'entrants') STORED,
    claims text NOT NULL GENERATED ALWAYS AS (plan ->> 'claims') STORED,
    hidden boolean NOT NULL DEFAULT false, -- until it ends, only the owner sees its claims
    starts_at timestamptz NOT NULL DEFAULT now(),
    deadline timestamptz, -- an avatar that was received later does not play
    against integer REFERENCES scholar, -- whom everybody meets in a gauntlet
    starters integer NOT NULL DEFAULT 0,
    latecomers boolean NOT NULL DEFAULT false, -- whether any entered after those
    excused integer[] NOT NULL DEFAULT '{}'    -- scholars who may not enter, or not again
);
CREATE INDEX ON tournament (lab_id, id);
CREATE INDEX ON tournament (id) WHERE state IN ('scheduled', 'running');

CREATE TABLE entrant (
    tournament_id integer NOT NULL REFERENCES tournament,
    scholar_id integer NOT NULL REFERENCES scholar,
    avatar_version integer NOT NULL,
    place integer NOT NULL, -- from 0, drawn by the seed; pairing knows an entrant only by this
    byes integer NOT NULL DEFAULT 0,
    no_shows integer NOT NULL DEFAULT 0, -- in its latest matches, running
    withdrawn boolean NOT NULL DEFAULT false,
    beaten_in integer, -- the round that put it out of a knockout
    PRIMARY KEY (tournament_id, scholar_id)
);

-- Who may enter a tournament, with which version. `lot` orders them by the seed and their names.
CREATE VIEW eligible AS
SELECT t.id AS tournament_id, t.format, s.id AS scholar_id, v.version AS avatar_version,
       md5(t.seed || ' ' || s.name) COLLATE "C" AS lot
FROM tournament t JOIN scholar s USING (lab_id),
LATERAL (SELECT version, kind FROM avatar_version
         WHERE scholar_id = s.id
           AND (pushed_at > t.deadline AND s.id IS DISTINCT FROM t.against) IS NOT TRUE
         ORDER BY version DESC LIMIT 1) v
WHERE s.id <> ALL (t.excused) AND (s.id = t.against OR CASE t.entrants
    WHEN 'avatars' THEN v.kind <> 'person' WHEN 'people' THEN v.kind = 'person'
    WHEN 'hosted' THEN v.kind = 'hosted' ELSE true END);

-- An entrant as it plays in a match. `kind` is a ScgScholarKind.
CREATE FUNCTION seat(tournament integer, scholar integer, played_version integer)
RETURNS TABLE (scholar_id integer, avatar_version integer, kind integer, source text, place integer)
LANGUAGE sql STABLE AS $$
    SELECT e.scholar_id, v.version, array_position('{hosted,stored,remote,person}', v.kind) - 1,
           v.source, e.place
    FROM entrant e JOIN avatar_version v USING (scholar_id)
    WHERE (e.tournament_id, e.scholar_id) = (tournament, scholar)
      AND v.version = coalesce(played_version, e.avatar_version)
$$;

-- The claims of a tournament that plays from a list, in the order in which they are dealt.
CREATE TABLE dealt_claim (
    tournament_id integer NOT NULL REFERENCES tournament,
    place integer NOT NULL,
    claim_id uuid NOT NULL,
    PRIMARY KEY (tournament_id, place)
);

-- The owner's list, from which tournaments of `posed` claims copy theirs. The gateway writes this.
CREATE TABLE posed_claim (
    lab_id integer NOT NULL REFERENCES lab,
    place integer NOT NULL,
    family text NOT NULL,
    params text NOT NULL, -- canonical JSON
    claim_id uuid,        -- null where a parameter is left to the proposer
    hidden boolean NOT NULL,
    epoch integer NOT NULL, -- of the lab, when the list was checked against it
    posed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (lab_id, place)
);

-- The claims that were picked for two entrants, so that they are not picked for them again.
CREATE TABLE tried (
    tournament_id integer NOT NULL,
    claim_id uuid NOT NULL,
    first integer NOT NULL, -- the lower of their ids
    second integer NOT NULL,
    PRIMARY KEY (tournament_id, claim_id, first, second)
);

-- Sums over the matches of two entrants, so that pairing reads no games.
CREATE TABLE meeting (
    tournament_id integer NOT NULL,
    first integer NOT NULL, -- the lower of their places
    second integer NOT NULL,
    matches integer NOT NULL,
    encounters bigint NOT NULL, -- those that were not void
    first_faults bigint NOT NULL,
    second_faults bigint NOT NULL,
    first_payoff float8 NOT NULL,
    second_payoff float8 NOT NULL,
    PRIMARY KEY (tournament_id, first, second)
) WITH (fillfactor = 70);

CREATE TABLE match (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament_id integer NOT NULL,
    round integer NOT NULL,
    board integer NOT NULL, -- from 0 in each round
    first integer NOT NULL,
    second integer, -- null in a bye
    state text NOT NULL CHECK (state IN ('queued', 'parked', 'finished', 'bye', 'cancelled')),
    step integer NOT NULL DEFAULT 0,       -- how often it has been parked
    urgent boolean NOT NULL DEFAULT false, -- it has been parked, and a person plays in it
    first_version integer, -- of each avatar; null for the one with which it entered
    second_version integer,
    -- [[family, given, whether a parameter is left to propose]], one for each encounter; null where
    -- they are dealt from the tournament's list
    topics jsonb,
    ended_at timestamptz,
    UNIQUE (tournament_id, round, first)
);
CREATE INDEX ON match (tournament_id, id) WHERE state IN ('queued', 'parked');

CREATE INDEX ON match (tournament_id, urgent, id) WHERE state = 'queued';

CREATE TABLE claim (
    id uuid PRIMARY KEY, -- scg_claim_id
    lab_id integer NOT NULL,
    family text NOT NULL,
    params text NOT NULL -- canonical JSON, which jsonb would rewrite
);
CREATE INDEX ON claim (lab_id, id);

CREATE TYPE response AS ENUM ('dispute', 'strengthen', 'agree');
CREATE TYPE claim_status AS ENUM (
    'open', 'disputed', 'believed-true', 'believed-false', 'proved-true', 'proved-false');

-- Rows are only added. There are no foreign keys: they would triple the cost of a game.
-- A submission has no match, tournament, round or loser.
CREATE TABLE game (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    match_id bigint,
    margin float8 NOT NULL,
    played_at timestamptz NOT NULL DEFAULT now(), -- of a submission, when it was received
    lab_id integer NOT NULL,
    epoch integer NOT NULL, -- of the lab's version that judged it
    tournament_id integer,
    round integer,
    encounter integer NOT NULL,
    verifier integer,
    falsifier integer,
    proposer side,
    forced side,
    winner side, -- null if void
    ended ending NOT NULL,
    status_before claim_status, -- the claim's; null if it had not been played
    claim_id uuid,              -- null where nobody proposed one
    proof boolean NOT NULL,
    moves text NOT NULL, -- as Game.moves on the bus
    reason text,         -- null at a leaf
    -- These five are null but in the binary game, whose proponent is the `proposer`.
    response response,
    proposal_id uuid, -- the claim that was proposed, which `strengthen` replaces
    proponent_payoff float8,
    opponent_payoff float8,
    distance float8,
    replaces bigint,   -- the game as it was played, if this is that game judged again
    lifted_from bigint -- the game, in another lab, whose moves were lifted to make this one
);
CREATE INDEX ON game (lab_id, id);
CREATE INDEX ON game (claim_id);
CREATE INDEX ON game (lab_id, lifted_from) WHERE lifted_from IS NOT NULL;
CREATE UNIQUE INDEX ON game (replaces, epoch) WHERE replaces IS NOT NULL;

-- One key stores one submission.
CREATE TABLE submission (
    key uuid PRIMARY KEY,
    game_id bigint NOT NULL
);

-- A scholar's evidence for a claim counts from `since_game`; what came before is retired.
CREATE TABLE held (
    claim_id uuid NOT NULL,
    scholar_id integer NOT NULL,
    epoch integer NOT NULL,
    position side NOT NULL,
    avatar_version integer NOT NULL, -- 0 if only rejudged games support it
    since_game bigint NOT NULL,
    PRIMARY KEY (claim_id, scholar_id, epoch)
) WITH (fillfactor = 80);

CREATE VIEW current_held AS
SELECT lab.id AS lab_id, held.*
FROM held JOIN scholar ON scholar.id = scholar_id JOIN lab ON lab.id = scholar.lab_id
WHERE held.epoch = lab.epoch;

-- A scholar gave up the position that it held: by saying so, or by playing the other side unforced.
-- Within a lab, ids follow the order of commits.
CREATE TABLE revision (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lab_id integer NOT NULL,
    epoch integer NOT NULL,
    scholar_id integer NOT NULL,
    claim_id uuid NOT NULL,
    position side NOT NULL,     -- the side that it went over to
    after_game bigint NOT NULL, -- it came after the lab's games with ids up to this
    revised_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON revision (lab_id, id);

-- This version of the avatar gave an invalid solution, and is not paired until the row goes.
CREATE TABLE suspension (
    scholar_id integer NOT NULL,
    avatar_version integer NOT NULL,
    game_id bigint NOT NULL,
    PRIMARY KEY (scholar_id, avatar_version)
);

-- A game of any epoch, with what the rules make of it. `evidence` is the unforced winner's verdict
-- on the claim. `payoff` is the amount that the winner gains for strength, and where it is not
-- null the loser has a fault.
CREATE VIEW any_judged_game AS
SELECT g.*, who.winner_id, who.loser_id, worth.evidence, worth.payoff,
       worth.evidence IS NOT NULL AND NOT EXISTS (
           SELECT FROM held h
           WHERE h.claim_id = g.claim_id AND h.scholar_id = who.winner_id AND h.epoch = g.epoch
             AND h.position = g.winner AND h.since_game <= g.id) AS retired
FROM game g,
LATERAL (SELECT CASE g.winner WHEN 'verifier' THEN g.verifier
                              WHEN 'falsifier' THEN g.falsifier END AS winner_id,
                CASE g.winner WHEN 'verifier' THEN g.falsifier
                              WHEN 'falsifier' THEN g.verifier END AS loser_id) who,
LATERAL (SELECT CASE WHEN g.ended NOT IN ('forfeit', 'void') AND g.forced IS DISTINCT FROM g.winner
                      AND who.winner_id IS NOT NULL
                     THEN g.winner = 'verifier' END AS evidence,
                CASE WHEN who.loser_id IS NULL OR g.forced <> g.winner THEN NULL
                     WHEN g.proponent_payoff IS NULL THEN g.margin
                     ELSE least(1, greatest(0, (g.proponent_payoff - g.opponent_payoff)
                                               / CASE g.winner WHEN g.proposer THEN 2 ELSE -2 END))
                END AS payoff) worth;

-- The games that count: those judged by the lab's present meaning.
CREATE VIEW judged_game AS
SELECT * FROM any_judged_game g WHERE epoch = (SELECT epoch FROM lab WHERE id = g.lab_id);

-- The newest logs of each avatar; older ones are deleted.
CREATE TABLE avatar_log (
    scholar_id integer NOT NULL,
    match_id bigint NOT NULL,
    text text NOT NULL,
    written_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scholar_id, match_id)
);

-- The workers that matchers have heard from lately.
CREATE UNLOGGED TABLE worker (
    id text PRIMARY KEY,
    offers text[] NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    slots integer NOT NULL,
    games bigint NOT NULL,
    seen_at timestamptz NOT NULL
);

CREATE VIEW live_worker AS SELECT * FROM worker WHERE seen_at > now() - interval '5 seconds';
