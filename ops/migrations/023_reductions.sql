-- What a reduction's verdicts rest on, and what is wrong where it does not hold.

-- The moves of a proof on one side could not be lifted to the other.
ALTER TABLE pair ADD lift_failed boolean NOT NULL DEFAULT false;
CREATE INDEX ON pair (metalab_id, reduction) WHERE lift_failed;
CREATE INDEX ON pair (metalab_id, reduction, id) WHERE status IN ('conflict', 'refuted');

UPDATE pair SET lift_failed = true WHERE id IN (
    SELECT pair_id FROM lift JOIN game g ON g.id = game_id WHERE status = 'fault' AND g.proof);
UPDATE pair SET stirred = true WHERE status IN ('conflict', 'refuted');

-- The lifts to ask for now, 16 at a time. A game's moves stay in its lab until they are public.
CREATE OR REPLACE VIEW due_lift AS
SELECT id FROM lift WHERE status = 'waiting' AND ask_again_at <= now()
UNION ALL
(SELECT l.id FROM lift l
 WHERE status = 'waiting' AND ask_again_at IS NULL AND NOT EXISTS (
     SELECT FROM game g
     WHERE g.id = l.game_id AND g.tournament_id IN (SELECT unnest(secret_tournaments())))
 ORDER BY ask_again_at, id
 LIMIT greatest(0, 16 - (SELECT count(*) FROM lift
                         WHERE status = 'waiting' AND ask_again_at IS NOT NULL)));

-- What exact search makes of a pair that did not fit. The meta-lab service writes this.
CREATE TABLE diagnosis (
    pair_id bigint PRIMARY KEY REFERENCES pair ON DELETE CASCADE,
    metalab_id integer NOT NULL,
    reduction text NOT NULL,
    done boolean NOT NULL DEFAULT false,
    ask_again_at timestamptz, -- null until it is first asked for
    source_truth boolean,     -- null where search did not decide
    target_truth boolean,
    smallest json -- the smallest case found on which the reduction fails, as the API gives it
);
CREATE INDEX ON diagnosis (metalab_id, reduction) WHERE smallest IS NOT NULL;
CREATE INDEX ON diagnosis (pair_id) WHERE NOT done;

-- Each takes a referee for seconds, so the meta-labs of one owner have one under way at a time.
CREATE VIEW due_diagnosis AS
SELECT pair_id FROM (
    SELECT DISTINCT ON (owner_id) pair_id, ask_again_at
    FROM diagnosis JOIN lab ON lab.id = metalab_id WHERE NOT done
    ORDER BY owner_id, ask_again_at, pair_id) next
WHERE ask_again_at IS NULL OR ask_again_at <= now();

-- Pending claims are settled first. Those that this cannot decide then get an ordinary tournament.
ALTER TABLE wanted_play
    ADD format text NOT NULL DEFAULT 'settle',
    ADD started_by integer; -- the owner of a meta-lab that asks

-- The claims that meta-labs want played: the undecided sides of pairs, and both sides of conflicts.
CREATE OR REPLACE VIEW pending_claim AS
SELECT lab_id, id AS claim_id, family FROM claim WHERE id IN (
    SELECT side FROM pair, LATERAL (VALUES (source_id), (target_id)) sides (side)
    WHERE status = 'conflict' OR status = 'pending' AND NOT EXISTS (
        SELECT FROM belief b WHERE b.claim_id = side AND b.status NOT IN ('open', 'disputed')));

CREATE FUNCTION holds_only_proofs(claim uuid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT settings ->> 'belief' = 'proofs' FROM current_lab
    WHERE id = (SELECT lab_id FROM claim WHERE id = holds_only_proofs.claim)
$$;

-- Why the last settling of a claim gave it no status, or null.
CREATE FUNCTION why_unsettled(claim uuid) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN state = 'unsettled' THEN reason
                WHEN state = 'settled' AND holds_only_proofs(claim) THEN 'its lab holds only proofs' END
    FROM settling s
    WHERE claim_id = claim AND epoch = (SELECT epoch FROM lab WHERE id = s.lab_id)
      AND challenges IS NULL AND state <> 'running'
    ORDER BY tournament_id DESC LIMIT 1
$$;

-- Whether a lab was compiled with a meaning that one of its imports has since lost.
CREATE FUNCTION imports_are_outdated(imports jsonb) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM jsonb_each_text(imports) import (name, version)
                   JOIN lab USING (name) JOIN lab_version v
                       ON (v.lab_id, v.version) = (lab.id, import.version::integer)
                   WHERE v.epoch <> lab.epoch)
$$;

-- What is held of each reduction, and why no verdict travels along it, if none does. It is `broken`
-- if that is because something is wrong, and not only out of date.
CREATE OR REPLACE VIEW reduction_standing AS
SELECT t.metalab_id, t.reduction, t.relation, t.source_is_left, held.status,
       CASE WHEN fault IS NOT NULL THEN fault
            WHEN t.version <> meta.version THEN 'its pairs are being computed again'
            WHEN imports_are_outdated(meta.imports)
            THEN 'a lab that it imports has changed its meaning; push the meta-lab again'
       END AS stopped,
       held.grounds, fault IS NOT NULL AS broken, held.claim_id
FROM translation t JOIN current_lab meta ON meta.id = t.metalab_id,
LATERAL ((SELECT 'proved-false', 'proof', NULL::uuid FROM pair p
          WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction) AND p.status = 'refuted')
         UNION ALL
         (SELECT b.status, b.grounds, c.id FROM claim c JOIN belief b ON b.claim_id = c.id
          WHERE c.lab_id = t.metalab_id AND c.family = t.reduction)
         UNION ALL
         SELECT 'open', NULL, NULL
         LIMIT 1) held (status, grounds, claim_id),
LATERAL (SELECT CASE
    WHEN held.status LIKE '%-false' THEN 'it is held false'
    WHEN EXISTS (SELECT FROM pair p WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction)
                   AND p.status = 'conflict') THEN 'a pair is in conflict'
    WHEN EXISTS (SELECT FROM pair p WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction)
                   AND lift_failed) THEN 'the lift of a proof has failed'
    WHEN EXISTS (SELECT FROM diagnosis d
                 WHERE (d.metalab_id, d.reduction) = (t.metalab_id, t.reduction)
                   AND smallest IS NOT NULL) THEN 'search has found a case on which it fails'
    END AS fault OFFSET 0) why;

-- Other reductions that link one of a reduction's two labs with another lab, and find nothing wrong.
CREATE FUNCTION agreeing_reductions(doubted translation, is_admin boolean, reader integer)
RETURNS SETOF json LANGUAGE sql STABLE AS $$
    SELECT json_build_object('lab', (SELECT name FROM lab WHERE id = own), 'pairs', pairs,
               'with', (SELECT name FROM lab WHERE id = other), 'reduction', t.reduction,
               'metalab', (SELECT name FROM lab WHERE id = t.metalab_id))
    FROM (VALUES (doubted.source_lab_id), (nullif(doubted.target_lab_id, doubted.source_lab_id)))
        labs (own),
    LATERAL (
        SELECT t.metalab_id, t.reduction, other, pairs
        FROM translation t JOIN reduction_standing USING (metalab_id, reduction),
        LATERAL (SELECT source_lab_id + target_lab_id - own AS other) linked,
        LATERAL (SELECT count(*) AS pairs FROM (
                     SELECT p FROM pair p
                     WHERE (p.metalab_id, p.reduction) = (t.metalab_id, t.reduction)
                       AND p.status = 'consistent' LIMIT 100) fitting
                 WHERE is_admin OR may_read_pair(p, reader)) counted
        WHERE own IN (source_lab_id, target_lab_id) AND other <> own AND stopped IS NULL AND pairs > 0
        ORDER BY t.metalab_id, t.reduction LIMIT 4) t
$$;

-- Whether what is known of a reduction is about to change, with no more play.
CREATE FUNCTION reduction_has_work(t translation) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM pair WHERE (metalab_id, reduction) = (t.metalab_id, t.reduction) AND id = ANY (ARRAY(
            SELECT id FROM pair WHERE stirred UNION ALL
            SELECT pair_id FROM diagnosis WHERE NOT done UNION ALL
            SELECT pair_id FROM lift
            WHERE status = 'waiting' AND (ask_again_at IS NOT NULL OR id IN (SELECT id FROM due_lift)))))
$$;

-- Why a pair does not fit, as far as that is known. Games are never counted for this: a wrong
-- definition gives any number of them.
CREATE FUNCTION pair_cause(p pair) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN bool_or(solved <> held_verdict(b.status)) THEN 'crowd'
                WHEN bool_and(solved IS NOT NULL OR b.grounds <> 'belief') THEN 'definition' END
    FROM (VALUES (p.source_id, (SELECT source_truth FROM diagnosis WHERE pair_id = p.id)),
                 (p.target_id, (SELECT target_truth FROM diagnosis WHERE pair_id = p.id)))
        side (claim_id, solved) JOIN belief b USING (claim_id)
    WHERE p.status IN ('conflict', 'refuted')
$$;

-- The members of a pair in the API that tell of one `side`, 'source' or 'target'. One that does not
-- fit has what stands behind the verdict, with a few games.
CREATE FUNCTION pair_side(p pair, side text, claim uuid, is_admin boolean) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    b belief;
BEGIN
    SELECT * INTO b FROM belief WHERE claim_id = claim;
    RETURN jsonb_build_object(
        side || '_lab', (SELECT name FROM claim c JOIN lab ON lab.id = lab_id WHERE c.id = claim),
        side || '_status', CASE WHEN claim IS NOT NULL THEN coalesce(b.status, 'open') END,
        side || '_grounds', b.grounds,
        side || '_unsettled', CASE WHEN p.status IN ('pending', 'conflict')
                                    AND grounds_rank(b.grounds) < grounds_rank('settled')
                                   THEN why_unsettled(claim) END,
        side || '_evidence', CASE WHEN p.status IN ('conflict', 'refuted') THEN
            status_json(claim, b.status, b.grounds) || jsonb_build_object(
                'belief', b.belief, 'for', b.evidence_for, 'against', b.evidence_against,
                'solved', (SELECT CASE side WHEN 'source' THEN source_truth ELSE target_truth END
                           FROM diagnosis WHERE pair_id = p.id),
                'games', ARRAY(
                    SELECT g.id FROM judged_game g
                    WHERE g.claim_id = claim AND (is_admin OR game_is_public(g.tournament_id))
                      AND (winner = 'verifier') = held_verdict(b.status)
                      AND (g.proof OR settling AND ended <> 'forfeit'
                           OR evidence IS NOT NULL AND NOT retired)
                    ORDER BY g.proof DESC, g.id DESC LIMIT 3)) END);
END
$$;

-- Higher is stronger. No grounds at all are 0.
CREATE FUNCTION grounds_rank(grounds text) RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(array_position(ARRAY['belief', 'settled', 'proof'], grounds), 0)
$$;

CREATE FUNCTION weaker_grounds(a text, b text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN grounds_rank(a) < grounds_rank(b) THEN a ELSE b END
$$;

-- The chains of reductions by which a verdict on another claim would reach this one, shortest
-- first. Under `implies`, true travels to the right and false to the left. No chain meets a claim
-- twice, so nothing comes back round a cycle. `path` runs from `origin` to the claim, and `grounds`
-- are those of its weakest reduction.
DROP FUNCTION chains_to;
CREATE FUNCTION chains_to(claim uuid, is_admin boolean, reader integer)
RETURNS TABLE (origin uuid, truth boolean, path jsonb, grounds text) LANGUAGE sql STABLE AS $$
    WITH RECURSIVE sound AS MATERIALIZED (
        SELECT s.*, lab.name AS metalab FROM reduction_standing s JOIN lab ON lab.id = metalab_id
        WHERE stopped IS NULL AND (is_admin OR may_read_lab(lab, reader))),
    chain (origin, truth, path, weakest, seen) AS (
        SELECT claim, truth, '[]'::jsonb, 'proof', ARRAY[claim]
        FROM (VALUES (true), (false)) v (truth)
        UNION ALL
        SELECT other, truth,
               jsonb_build_object('metalab', metalab, 'reduction', reduction, 'status', status,
                                  'grounds', grounds, 'to', replace(origin::text, '-', ''))
                   || CASE grounds WHEN 'proof' THEN on_word_of(sound.claim_id) ELSE '{}' END || path,
               weaker_grounds(weakest, grounds), seen || other
        FROM chain, LATERAL (
            (SELECT metalab_id, reduction, source_id, true FROM pair WHERE target_id = origin
             LIMIT 50)
            UNION ALL
            SELECT metalab_id, reduction, target_id, false FROM pair WHERE source_id = origin
            OFFSET 0) link (metalab_id, reduction, other, is_source)
        JOIN sound USING (metalab_id, reduction)
        WHERE cardinality(seen) <= 8 AND other <> ALL (seen)
          AND (relation = 'iff' OR (is_source = source_is_left) = truth))
    SELECT origin, truth, path, weakest FROM chain WHERE origin <> claim LIMIT 400
$$;

-- What follows for a claim from the verdicts on others, or null. It is worked out when it is read,
-- and so is never evidence and never out of date. It rests only on what the reader may see.
CREATE OR REPLACE FUNCTION derived_verdict(claim uuid, is_admin boolean, reader integer)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pair WHERE source_id = claim)
       AND NOT EXISTS (SELECT FROM pair WHERE target_id = claim) THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT jsonb_build_object(
                   'truth', truth, 'path', path, 'grounds', weakest,
                   'contradicted', count(*) FILTER (WHERE truth) OVER ()
                                   NOT IN (0, count(*) OVER ()),
                   'origin', (SELECT jsonb_build_object('id', replace(c.id::text, '-', ''),
                                  'lab', lab.name, 'family', c.family, 'belief', b.belief)
                                  || status_json(c.id, b.status, b.grounds)
                              FROM claim c JOIN lab ON lab.id = c.lab_id WHERE c.id = origin))
               -- The origin's, or else that of the first reduction that has one.
               || jsonb_strip_nulls(jsonb_build_object(
                      'on_word_of', jsonb_path_query_first(path, '$[*].on_word_of')))
               || on_word_of(origin)
        FROM chains_to(claim, is_admin, reader) chain,
        LATERAL (SELECT * FROM belief WHERE claim_id = origin OFFSET 0) b,
        LATERAL (SELECT weaker_grounds(chain.grounds, b.grounds) AS weakest) link
        WHERE held_verdict(b.status) = truth AND (is_admin OR may_read_claim(origin, reader))
          AND (weakest = 'proof' OR NOT (SELECT holds_only_proofs(claim)))
        ORDER BY grounds_rank(weakest) DESC, grounds_rank(b.grounds) DESC,
                 jsonb_array_length(path), origin LIMIT 1);
END
$$;
