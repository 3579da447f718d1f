-- Meta-labs: reductions, their pairs, and what follows from those.

-- The reductions of the labs' current versions. A side's lab is null until it is pushed.
CREATE VIEW current_reduction AS
SELECT meta.id AS metalab_id, family ->> 'name' AS reduction, meta.version, meta.bundle,
       r ->> 'relation' AS relation, (r -> 'source_is_left')::boolean AS source_is_left,
       (SELECT id FROM lab WHERE name = r #>> '{source,lab}') AS source_lab_id,
       r #>> '{source,family}' AS source_family,
       (SELECT id FROM lab WHERE name = r #>> '{target,lab}') AS target_lab_id,
       r #>> '{target,family}' AS target_family, r #>> '{target,lab}' AS target_lab
FROM current_lab meta,
     jsonb_path_query(meta.families, '$[*] ? (@.kind == "reduction")') family,
     jsonb_extract_path(family, 'reduction') r;

-- The meta-lab service writes these four.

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
    UNIQUE (source_id, metalab_id, reduction),
    FOREIGN KEY (metalab_id, reduction) REFERENCES translation ON DELETE CASCADE
);
CREATE INDEX ON pair (metalab_id, id);
CREATE INDEX ON pair (target_id);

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

-- The images to ask for now: those whose answer is overdue, and new ones up to the allowance.
CREATE VIEW due_image AS
SELECT due.id FROM translation t, LATERAL (
    WITH own AS NOT MATERIALIZED (
        SELECT * FROM wanted_image WHERE (metalab_id, reduction) = (t.metalab_id, t.reduction))
    SELECT id FROM own WHERE ask_again_at <= now()
    UNION ALL
    (SELECT id FROM own WHERE ask_again_at IS NULL ORDER BY ask_again_at, id
     LIMIT greatest(0, t.allowance - (SELECT count(*) FROM own WHERE ask_again_at IS NOT NULL)))) due;

CREATE VIEW outdated_translation AS
SELECT * FROM translation t
WHERE t.version <> (SELECT version FROM lab WHERE id = t.metalab_id)
   OR t.target_lab_id IS DISTINCT FROM (SELECT id FROM lab WHERE name = t.target_lab);

-- The reductions that have no translation yet, or an outdated one.
CREATE VIEW new_reduction AS
SELECT * FROM current_reduction r
WHERE source_lab_id IS NOT NULL AND NOT EXISTS (
    SELECT FROM translation t
    WHERE (t.metalab_id, t.reduction, t.version) = (r.metalab_id, r.reduction, r.version)
      AND t.target_lab_id IS NOT DISTINCT FROM r.target_lab_id);

-- The cursors that have changes of status to read.
CREATE VIEW lagging_translation AS
SELECT * FROM translation_cursor c
WHERE last_change < (SELECT max(change) FROM belief WHERE lab_id = c.lab_id);

-- The newest game of each lab with which strengths, beliefs and all meta-labs have caught up. It
-- falls back when a meta-lab is pushed: to 0, on both sides, until that has its first pairs.
CREATE VIEW lab_settled AS
SELECT lab.id AS lab_id, least(
    coalesce((SELECT CASE WHEN b.rule = l.settings ->> 'belief' THEN b.settled_game END
              FROM belief_cursor b JOIN current_lab l ON l.id = b.lab_id WHERE l.id = lab.id), 0),
    (SELECT min(settled_game) FROM lagging_translation WHERE lab_id = lab.id),
    (SELECT min(origin_game) FROM wanted_image WHERE origin_lab_id = lab.id),
    (SELECT 0 FROM new_reduction WHERE lab.id IN (source_lab_id, target_lab_id) LIMIT 1),
    (SELECT 0 FROM outdated_translation WHERE lab.id IN (source_lab_id, target_lab_id) LIMIT 1),
    (SELECT 0 FROM translation t
     WHERE t.target_lab_id = lab.id AND 0 = least(
         (SELECT min(settled_game) FROM lagging_translation WHERE lab_id = t.source_lab_id),
         (SELECT min(origin_game) FROM wanted_image WHERE origin_lab_id = t.source_lab_id))
     LIMIT 1)) AS last_game
FROM lab;

-- The claims that meta-labs want played: the undecided images, and the unproved sides of conflicts.
CREATE VIEW pending_claim AS
SELECT DISTINCT c.lab_id, c.id AS claim_id, c.family
FROM pair p, LATERAL (VALUES (p.source_id), (p.target_id)) side (id)
JOIN claim c USING (id) LEFT JOIN belief b ON b.claim_id = c.id
WHERE p.status IN ('pending', 'conflict')
  AND CASE p.status WHEN 'pending' THEN c.id = p.target_id
                                        AND coalesce(b.status, 'open') IN ('open', 'disputed')
                    ELSE coalesce(b.status, 'open') NOT LIKE 'proved-%' END;

-- For the falsifier of a reduction: the parameters of some pairs that do not fit.
CREATE FUNCTION reduction_hints(metalab integer, name text) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT (SELECT params FROM claim WHERE id = source_id) FROM pair
    WHERE (metalab_id, reduction) = (metalab, name) AND status IN ('conflict', 'refuted')
    ORDER BY status DESC, source_id LIMIT 8
$$;
