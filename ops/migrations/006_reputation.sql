-- Reputation: what scholars have contributed. The belief service keeps who did what first, and the
-- views judge that by the claims' present statuses, so credit moves when a status does.

CREATE TYPE feat_kind AS ENUM (
    'support',       -- won as verifier
    'proof',         -- so, with a proof
    'proposal',      -- so, and unforced, on a claim that it had proposed or submitted
    'strengthening', -- so, on a claim to which it had strengthened another's
    'refutation');   -- won as falsifier

-- The first feat of each kind on a claim.
CREATE TABLE feat (
    claim_id uuid NOT NULL,
    kind feat_kind NOT NULL,
    lab_id integer NOT NULL,
    scholar_id integer, -- null if the moves were lifted from another lab
    game_id bigint NOT NULL,
    played_at timestamptz NOT NULL,
    distance float8, -- of a strengthening
    PRIMARY KEY (claim_id, kind)
);
CREATE INDEX ON feat (lab_id);

-- A scholar's unforced wins for `verdict` while the claim was held the other way.
CREATE TABLE dissent (
    claim_id uuid NOT NULL,
    scholar_id integer NOT NULL,
    verdict boolean NOT NULL,
    lab_id integer NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (claim_id, scholar_id, verdict)
) WITH (fillfactor = 80);
CREATE INDEX ON dissent (lab_id);

-- The claims of optimisation families that are held true, and than which none that was supported
-- earlier is stronger.
CREATE TABLE ascent (
    claim_id uuid PRIMARY KEY,
    lab_id integer NOT NULL,
    distance float8,          -- from the record that it beat; null if there was none
    stands boolean NOT NULL   -- no later one has beaten it
);
CREATE INDEX ON ascent (lab_id);

-- True or false if a claim of this status is held so, else null.
CREATE FUNCTION held_verdict(status text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN status IN ('proved-true', 'believed-true') THEN true
                WHEN status IN ('proved-false', 'believed-false') THEN false END
$$;

CREATE VIEW optimisation_family AS
SELECT l.id AS lab_id, family ->> 'name' AS family
FROM current_lab l, jsonb_path_query(l.families, '$[*] ? (@.optimisation == true)') family;

-- The strongest claims held true. The witness is in the moves of `game_id`, whose winner found it.
CREATE VIEW record_claim AS
SELECT a.lab_id, c.family, a.claim_id, c.params, b.status, f.game_id, f.scholar_id, f.played_at
FROM ascent a JOIN claim c ON c.id = a.claim_id JOIN belief b USING (claim_id)
JOIN feat f ON f.claim_id = a.claim_id
           AND f.kind = CASE b.status WHEN 'proved-true' THEN 'proof' ELSE 'support' END::feat_kind
WHERE a.stands;

CREATE VIEW breakthrough AS
SELECT f.lab_id, f.claim_id, f.scholar_id, f.kind, f.game_id, f.played_at,
       coalesce(f.distance, 1) AS points
FROM feat f JOIN belief b USING (claim_id, lab_id) JOIN claim c ON c.id = f.claim_id
WHERE f.kind NOT IN ('support', 'proof') AND held_verdict(b.status) = (f.kind <> 'refutation')
  AND (f.lab_id, c.family) NOT IN (SELECT lab_id, family FROM optimisation_family)
UNION ALL
-- In an optimisation family only beating the record counts, for whoever first put the claim forward.
SELECT a.lab_id, a.claim_id, f.scholar_id, f.kind, f.game_id, f.played_at,
       coalesce(a.distance, f.distance, 1)
FROM ascent a, LATERAL (
    SELECT * FROM feat WHERE claim_id = a.claim_id AND kind IN ('proposal', 'strengthening')
    ORDER BY played_at, game_id LIMIT 1) f;

-- The gateway writes the rest.

-- `like` is a word of SQL's. A game that is judged again keeps its likes.
CREATE TABLE liking (
    game_id bigint NOT NULL, -- as it was first played
    account_id integer NOT NULL REFERENCES account,
    scholar_id integer NOT NULL REFERENCES scholar, -- whose contribution it is
    PRIMARY KEY (game_id, account_id)
);
CREATE INDEX ON liking (scholar_id);

-- How a scholar plays, in its user's words. Only they see it until it is published.
CREATE TABLE note (
    scholar_id integer PRIMARY KEY REFERENCES scholar,
    text text NOT NULL
);

-- A scholar's source and note, as they were when the owner last levelled the boats.
CREATE TABLE publication (
    scholar_id integer PRIMARY KEY REFERENCES scholar,
    version integer NOT NULL,
    note text,
    published_at timestamptz NOT NULL DEFAULT now()
);

-- Since when a lab has gone without a breakthrough; null before its first game.
CREATE FUNCTION quiet_since(lab integer) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT greatest((SELECT max(played_at) FROM breakthrough WHERE lab_id = lab),
                    (SELECT played_at FROM game WHERE lab_id = lab ORDER BY id LIMIT 1))
$$;

-- How long a lab must go without one to be stable: the longest setting that it has had since a
-- given time, so that an owner cannot shorten the wait for those who have already entered.
CREATE FUNCTION quiet_needed(lab integer, since timestamptz) RETURNS interval
LANGUAGE sql STABLE AS $$
    SELECT max((settings -> 'stable_after_ms')::bigint) * interval '1 ms'
    FROM lab_version v
    WHERE lab_id = lab AND NOT EXISTS (
        SELECT FROM lab_version WHERE lab_id = lab AND version > v.version AND pushed_at <= since)
$$;
