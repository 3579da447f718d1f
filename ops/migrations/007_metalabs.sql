-- Meta-labs: reductions, their pairs, and what follows from those.

-- A lab's owner lets a meta-lab enter images and lifted moves. The gateway writes this.
CREATE TABLE consent (
    lab_id integer NOT NULL REFERENCES lab,
    metalab_id integer NOT NULL REFERENCES lab,
    play boolean NOT NULL, -- and start tournaments on the claims that it waits for
    PRIMARY KEY (lab_id, metalab_id)
);

-- The id of the lab with this name, if it is there and the meta-lab may write to it.
CREATE FUNCTION writable_lab(metalab integer, lab_name text) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT id FROM lab
    WHERE name = lab_name
      AND (owner_id IS NOT DISTINCT FROM (SELECT owner_id FROM lab WHERE id = metalab)
           OR EXISTS (SELECT FROM consent WHERE (lab_id, metalab_id) = (lab.id, metalab)))
$$;

-- What a reduction's pairs rest on, besides the meta-lab: the meanings under which the beliefs of
-- its two labs stand, and their owners' consent.
CREATE FUNCTION reduction_terms(metalab integer, source_lab integer, target_lab text) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT string_agg(concat_ws(' ', lab.id, greatest(b.epoch, 1), c.play), ', ' ORDER BY lab.id)
    FROM lab LEFT JOIN belief_cursor b ON b.lab_id = lab.id
    LEFT JOIN consent c ON (c.lab_id, c.metalab_id) = (lab.id, metalab)
    WHERE lab.id = source_lab OR lab.name = target_lab
$$;

-- The reductions of the labs' current versions. A side's lab is null until it is pushed, and the
-- target's also until its owner consents.
CREATE VIEW current_reduction AS
SELECT meta.id AS metalab_id, family ->> 'name' AS reduction, meta.version, meta.bundle,
       r ->> 'relation' AS relation, (r -> 'source_is_left')::boolean AS source_is_left,
       (SELECT id FROM lab WHERE name = r #>> '{source,lab}') AS source_lab_id,
       r #>> '{source,family}' AS source_family,
       writable_lab(meta.id, r #>> '{target,lab}') AS target_lab_id,
       r #>> '{target,family}' AS target_family, r #>> '{target,lab}' AS target_lab,
       ARRAY(SELECT jsonb_path_query(r, '$.lifts[*].reads[*]') #>> '{}') AS lifted_points
FROM current_lab meta,
     jsonb_path_query(meta.families, '$[*] ? (@.kind == "reduction")') family,
     jsonb_extract_path(family, 'reduction') r;

-- The meta-lab service writes the tables from here on.

-- A reduction as it was when its pairs were begun. When it changes, the row goes, and they with it.
CREATE TABLE translation (
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    version integer NOT NULL,
    bundle text NOT NULL,
    relation text NOT NULL,
    source_is_left boolean NOT NULL,
    source_lab_id integer NOT NULL,
    source_family text NOT NULL,
    target_lab_id integer,
    target_family text NOT NULL,
    target_lab text NOT NULL,
    lifted_points text[] NOT NULL, -- those whose moves its lifts read
    terms text NOT NULL,
    allowance integer NOT NULL DEFAULT 4, -- how many images may be asked for at once
    PRIMARY KEY (metalab_id, reduction)
);

-- How far a translation has read the beliefs of the lab on one of its sides.
CREATE TABLE translation_cursor (
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    is_source boolean NOT NULL,
    lab_id integer NOT NULL,
    last_change bigint NOT NULL DEFAULT 0,
    settled_game bigint NOT NULL DEFAULT 0, -- the lab's, when the cursor last reached the end
    PRIMARY KEY (metalab_id, reduction, is_source),
    FOREIGN KEY (metalab_id, reduction) REFERENCES translation ON DELETE CASCADE
);

-- An image that is still to be computed. It keeps the lab whose play called for it from counting
-- as settled beyond `origin_game`.
CREATE TABLE wanted_image (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    source_id uuid NOT NULL,
    depth integer NOT NULL,
    origin_lab_id integer NOT NULL,
    origin_game bigint NOT NULL,
    tries integer NOT NULL DEFAULT 0,
    ask_again_at timestamptz, -- null until it is first asked for
    UNIQUE (metalab_id, reduction, source_id, origin_lab_id),
    FOREIGN KEY (metalab_id, reduction) REFERENCES translation ON DELETE CASCADE
);
CREATE INDEX ON wanted_image (metalab_id, reduction, ask_again_at, id);
CREATE INDEX ON wanted_image (origin_lab_id, origin_game);

CREATE TABLE pair (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    source_id uuid NOT NULL,
    target_id uuid, -- null if the image failed
    status text NOT NULL CHECK (status IN ('consistent', 'conflict', 'refuted', 'pending', 'failed')),
    error text,
    depth integer NOT NULL DEFAULT 1, -- 1 if the source was played, 2 if it is such a pair's image...
    stirred boolean NOT NULL DEFAULT true, -- a side has changed since lifts and play were considered
    played_for text,                       -- the status for which play was last asked
    plays integer NOT NULL DEFAULT 0,
    UNIQUE (source_id, metalab_id, reduction),
    FOREIGN KEY (metalab_id, reduction) REFERENCES translation ON DELETE CASCADE
);
CREATE INDEX ON pair (metalab_id, id);
CREATE INDEX ON pair (target_id);
CREATE INDEX ON pair (id) WHERE stirred;
CREATE INDEX ON pair (metalab_id, reduction, status) WHERE status IN ('conflict', 'refuted');

-- The moves of a game that was won on one side of a pair, tried on the other side.
CREATE TABLE lift (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pair_id bigint NOT NULL REFERENCES pair ON DELETE CASCADE,
    from_source boolean NOT NULL,
    game_id bigint NOT NULL,
    lab_id integer NOT NULL, -- the other side's
    status text NOT NULL DEFAULT 'waiting' CHECK (status IN ('waiting', 'proof', 'legal', 'fault')),
    reason text,       -- of a fault
    proof_game bigint, -- what the lifted moves became
    ask_again_at timestamptz,
    UNIQUE (pair_id, from_source, game_id)
);
CREATE INDEX ON lift (ask_again_at, id) WHERE status = 'waiting';

-- A lab in which a tournament on the pending claims is to be started.
CREATE TABLE wanted_play (
    lab_id integer PRIMARY KEY,
    id bigint GENERATED ALWAYS AS IDENTITY,
    key uuid NOT NULL DEFAULT gen_random_uuid(),
    ask_again_at timestamptz NOT NULL DEFAULT now()
);

-- The depth of a source claim's pair, or null if it has none.
CREATE FUNCTION pair_depth(t translation, source uuid) RETURNS integer LANGUAGE sql STABLE AS $$
    SELECT depth FROM pair
    WHERE (source_id, metalab_id, reduction) = (source, t.metalab_id, t.reduction)
$$;

-- What the beliefs on its two claims make of a pair. Only a true premise with a false conclusion
-- breaks `implies`.
CREATE FUNCTION pair_status(t translation, source uuid, target uuid) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN target IS NULL THEN 'failed'
                WHEN source_true IS NULL OR target_true IS NULL THEN 'pending'
                WHEN source_true = target_true THEN 'consistent'
                WHEN t.relation = 'implies' AND source_true <> t.source_is_left THEN 'consistent'
                WHEN proved THEN 'refuted'
                ELSE 'conflict' END
    FROM (SELECT bool_and(status LIKE '%-true') FILTER (WHERE claim_id = source) AS source_true,
                 bool_and(status LIKE '%-true') FILTER (WHERE claim_id = target) AS target_true,
                 bool_and(status LIKE 'proved-%') AS proved
          FROM belief WHERE claim_id IN (source, target) AND status NOT IN ('open', 'disputed')) held
$$;

-- An image gives its source away. So none is computed while the source's lab plays a hidden list,
-- nor, for a meta-lab that its owner has not consented to, while it plays any tournament.
CREATE VIEW paused_translation AS
SELECT metalab_id, reduction FROM translation t
WHERE EXISTS (
    SELECT FROM tournament running JOIN lab ON lab.id = running.lab_id
    WHERE lab_id = t.source_lab_id AND state = 'running' AND format <> 'open'
      AND (hidden OR writable_lab(t.metalab_id, lab.name) IS NULL));

-- The images to ask for now: those whose answer is overdue, and new ones up to the allowance.
CREATE VIEW due_image AS
SELECT due.id FROM translation t, LATERAL (
    WITH own AS NOT MATERIALIZED (
        SELECT * FROM wanted_image WHERE (metalab_id, reduction) = (t.metalab_id, t.reduction))
    SELECT id FROM own WHERE ask_again_at <= now()
    UNION ALL
    (SELECT id FROM own WHERE ask_again_at IS NULL ORDER BY ask_again_at, id
     LIMIT greatest(0, t.allowance - (SELECT count(*) FROM own WHERE ask_again_at IS NOT NULL)))) due
WHERE (t.metalab_id, t.reduction) NOT IN (SELECT * FROM paused_translation);

CREATE VIEW outdated_translation AS
SELECT * FROM translation t
WHERE t.version <> (SELECT version FROM lab WHERE id = t.metalab_id)
   OR t.target_lab_id IS DISTINCT FROM writable_lab(t.metalab_id, t.target_lab)
   OR t.terms <> reduction_terms(t.metalab_id, t.source_lab_id, t.target_lab);

-- The reductions that have no translation yet, or an outdated one.
CREATE VIEW new_reduction AS
SELECT *, reduction_terms(metalab_id, source_lab_id, target_lab) AS terms FROM current_reduction r
WHERE source_lab_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM translation t
    WHERE (t.metalab_id, t.reduction, t.version) = (r.metalab_id, r.reduction, r.version)
      AND t.target_lab_id IS NOT DISTINCT FROM r.target_lab_id);

-- The cursors that have changes of status to read.
CREATE VIEW lagging_translation AS
SELECT * FROM translation_cursor c
WHERE last_change < (SELECT max(change) FROM belief WHERE lab_id = c.lab_id);

-- A round may wait for its lab to settle, so the lab must not wait for images that wait for it.
CREATE VIEW awaited_image AS
SELECT * FROM wanted_image WHERE (metalab_id, reduction) NOT IN (SELECT * FROM paused_translation);

-- The newest game of each lab with which strengths, beliefs and all meta-labs have caught up. It
-- falls back when a meta-lab is pushed: to 0, on both sides, until that has its first pairs.
CREATE VIEW lab_settled AS
SELECT lab.id AS lab_id, least(
    coalesce((SELECT last_game FROM settled_belief WHERE lab_id = lab.id), 0),
    (SELECT min(settled_game) FROM lagging_translation WHERE lab_id = lab.id),
    (SELECT min(origin_game) FROM awaited_image WHERE origin_lab_id = lab.id),
    (SELECT 0 FROM new_reduction WHERE lab.id IN (source_lab_id, target_lab_id) LIMIT 1),
    (SELECT 0 FROM outdated_translation WHERE lab.id IN (source_lab_id, target_lab_id) LIMIT 1),
    (SELECT 0 FROM translation t
     WHERE t.target_lab_id = lab.id AND 0 = least(
         (SELECT min(settled_game) FROM lagging_translation WHERE lab_id = t.source_lab_id),
         (SELECT min(origin_game) FROM awaited_image WHERE origin_lab_id = t.source_lab_id))
     LIMIT 1)) AS last_game
FROM lab;

-- The claims that meta-labs want played: the undecided images, and both sides of conflicts.
CREATE VIEW pending_claim AS
SELECT lab_id, id AS claim_id, family FROM claim WHERE id IN (
    SELECT target_id FROM pair WHERE status = 'pending' AND NOT EXISTS (
        SELECT FROM belief b WHERE b.claim_id = target_id AND b.status NOT IN ('open', 'disputed'))
    UNION ALL
    SELECT unnest(ARRAY[source_id, target_id]) FROM pair WHERE status = 'conflict');

-- For the falsifier of a reduction: the parameters of some pairs that do not fit.
CREATE FUNCTION reduction_hints(metalab integer, name text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT (SELECT params FROM claim WHERE id = source_id) FROM pair
    WHERE (metalab_id, reduction) = (metalab, name) AND status IN ('conflict', 'refuted')
    ORDER BY status DESC, source_id LIMIT 8
$$;

-- Games on a claim that the given side won at a leaf. A higher `merit` marks the better witness: a
-- proof, and then the game in which the winner showed most.
CREATE FUNCTION witness_games(claim uuid, won_by side)
RETURNS TABLE (id bigint, points text[], merit bigint) LANGUAGE sql STABLE AS $$
    SELECT g.id, own.points, g.proof::integer * (1::bigint << 40) + own.size
    FROM (SELECT id, proof, moves FROM judged_game
          WHERE claim_id = claim AND winner = won_by AND ended = 'leaf' AND NOT retired
          ORDER BY proof DESC, id DESC LIMIT 100) g,
    LATERAL (SELECT array_agg(move ->> 'point') AS points,
                    coalesce(sum(length(move ->> 'value'))
                             FILTER (WHERE move ->> 'value' NOT IN ('left', 'right')), 0) AS size
             FROM json_array_elements(g.moves::json) move WHERE move ->> 'by' = won_by::text) own
$$;

-- The lifts to ask for now, 16 at a time. A game's moves stay in its lab until its tournament ends.
CREATE VIEW due_lift AS
SELECT id FROM lift WHERE status = 'waiting' AND ask_again_at <= now()
UNION ALL
(SELECT l.id FROM lift l
 WHERE status = 'waiting' AND ask_again_at IS NULL AND NOT EXISTS (
     SELECT FROM game g JOIN tournament t ON t.id = g.tournament_id
     WHERE g.id = l.game_id AND t.state = 'running' AND t.format <> 'open')
 ORDER BY ask_again_at, id
 LIMIT greatest(0, 16 - (SELECT count(*) FROM lift
                         WHERE status = 'waiting' AND ask_again_at IS NOT NULL)));

CREATE VIEW due_play AS
SELECT * FROM wanted_play w WHERE ask_again_at <= now() AND NOT EXISTS (
    SELECT FROM tournament
    WHERE lab_id = w.lab_id AND state = 'running' AND plan ->> 'claims' = 'pending');

-- What is held of each reduction, and why no verdict travels along it, if none does.
CREATE VIEW reduction_standing AS
SELECT t.metalab_id, t.reduction, t.relation, t.source_is_left, held.status,
       CASE WHEN held.status LIKE '%-false' THEN 'it is held false'
            WHEN EXISTS (SELECT FROM pair p
                         WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction)
                           AND p.status = 'conflict') THEN 'a pair is in conflict'
            WHEN t.version <> meta.version THEN 'its pairs are being computed again'
            WHEN EXISTS (SELECT FROM jsonb_each_text(meta.imports) import (name, version)
                         JOIN lab USING (name) JOIN lab_version v
                             ON (v.lab_id, v.version) = (lab.id, import.version::integer)
                         WHERE v.epoch <> lab.epoch)
            THEN 'a lab that it imports has changed its meaning; push the meta-lab again'
       END AS stopped
FROM translation t JOIN current_lab meta ON meta.id = t.metalab_id,
LATERAL (SELECT coalesce(
    (SELECT 'proved-false' FROM pair p
     WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction) AND p.status = 'refuted'
     LIMIT 1),
    (SELECT b.status::text FROM claim c JOIN belief b ON b.claim_id = c.id
     WHERE c.lab_id = t.metalab_id AND c.family = t.reduction LIMIT 1),
    'open') AS status OFFSET 0) held;

-- The chains of reductions by which a verdict on another claim would reach this one, shortest
-- first. Under `implies`, true travels to the right and false to the left. No chain meets a claim
-- twice, so nothing comes back round a cycle. `path` runs from `origin` to the claim.
CREATE FUNCTION chains_to(claim uuid) RETURNS TABLE (origin uuid, truth boolean, path jsonb)
LANGUAGE sql STABLE AS $$
    WITH RECURSIVE sound AS MATERIALIZED (
        SELECT s.*, lab.name AS metalab FROM reduction_standing s JOIN lab ON lab.id = metalab_id
        WHERE stopped IS NULL),
    chain (origin, truth, path, seen) AS (
        SELECT claim, truth, '[]'::jsonb, ARRAY[claim] FROM (VALUES (true), (false)) v (truth)
        UNION ALL
        SELECT other, truth,
               jsonb_build_object('metalab', metalab, 'reduction', reduction,
                                  'to', replace(origin::text, '-', '')) || path,
               seen || other
        FROM chain, LATERAL (
            (SELECT metalab_id, reduction, source_id, true FROM pair WHERE target_id = origin
             LIMIT 50)
            UNION ALL
            SELECT metalab_id, reduction, target_id, false FROM pair WHERE source_id = origin
            OFFSET 0) link (metalab_id, reduction, other, is_source)
        JOIN sound USING (metalab_id, reduction)
        WHERE cardinality(seen) <= 8 AND other <> ALL (seen)
          AND (relation = 'iff' OR (is_source = source_is_left) = truth))
    SELECT origin, truth, path FROM chain WHERE origin <> claim LIMIT 400
$$;

-- What follows for a claim from the verdicts on others, or null. It is worked out when it is read,
-- and so is never evidence and never out of date. It rests only on claims that the reader may see.
CREATE FUNCTION derived_verdict(claim uuid, is_admin boolean, reader integer) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pair WHERE source_id = claim)
       AND NOT EXISTS (SELECT FROM pair WHERE target_id = claim) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_build_object(
                   'truth', truth, 'path', path,
                   'contradicted', count(*) FILTER (WHERE truth) OVER ()
                                   NOT IN (0, count(*) OVER ()),
                   'origin', (SELECT jsonb_build_object('id', replace(c.id::text, '-', ''),
                                  'lab', lab.name, 'family', c.family, 'status', b.status,
                                  'belief', b.belief)
                              FROM claim c JOIN lab ON lab.id = c.lab_id WHERE c.id = origin))
        FROM chains_to(claim), LATERAL (SELECT * FROM belief WHERE claim_id = origin OFFSET 0) b
        WHERE held_verdict(b.status) = truth AND (is_admin OR may_read_claim(origin, reader))
        ORDER BY b.status::text LIKE 'proved-%' DESC, jsonb_array_length(path), origin LIMIT 1);
END
$$;

-- The name of the scholar whose moves won a game, through however many lifts.
CREATE FUNCTION finder(won bigint) RETURNS text LANGUAGE sql STABLE AS $$
    WITH RECURSIVE origin AS (
        SELECT winner_id, lifted_from FROM any_judged_game WHERE id = won
        UNION ALL
        SELECT g.winner_id, g.lifted_from FROM origin JOIN any_judged_game g ON g.id = origin.lifted_from)
    SELECT name FROM origin JOIN scholar ON scholar.id = winner_id
$$;
