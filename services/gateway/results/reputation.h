/* reputation.h - who was first, who learned, and whose games are liked. */
#pragma once

/* A query for the scholars of the lab $1: name, breakthroughs, upsets, learning, revisions, likes.
 * $2 is SCG_ESTABLISHED_ENCOUNTERS: learning is counted once a scholar has had more. Only a
 * scholar's last revision on a claim counts, or swinging to and fro would pay. */
#define SCG_REPUTATION_SQL                                                                      \
    "SELECT s.name, coalesce(points, 0) AS breakthroughs, coalesce(upsets, 0) AS upsets,"       \
    "    coalesce(CASE WHEN encounters > $2 THEN ("                                             \
    "        SELECT count(*) FILTER (WHERE fault)::float8 / nullif(count(*), 0)"                \
    "        FROM first_encounter WHERE scholar_id = s.id) - faults::float8 / encounters END,"  \
    "        0) AS learning,"                                                                   \
    "    coalesce(revisions, 0) AS revisions,"                                                  \
    "    (SELECT count(*) FROM liking WHERE scholar_id = s.id) AS likes "                       \
    "FROM scholar s LEFT JOIN standing ON scholar_id = s.id "                                   \
    "LEFT JOIN (SELECT scholar_id AS id, sum(points ORDER BY claim_id) AS points"               \
    "           FROM breakthrough WHERE lab_id = $1 GROUP BY 1) b USING (id) "                  \
    "LEFT JOIN (SELECT id, count(*) AS upsets"                                                  \
    "           FROM claim_side JOIN belief USING (claim_id, lab_id), unnest(upsets) id"        \
    "           WHERE lab_id = $1 AND upsets IS NOT NULL AND verdict = held_verdict(status)"    \
    "           GROUP BY 1) u USING (id) "                                                      \
    "LEFT JOIN (SELECT scholar_id AS id, count(*) AS revisions"                                 \
    "           FROM (SELECT DISTINCT ON (scholar_id, claim_id) * FROM revision"                \
    "                 WHERE lab_id = $1 ORDER BY scholar_id, claim_id, id DESC) last"           \
    "           JOIN belief USING (claim_id)"                                                   \
    "           WHERE (position = 'verifier') = held_verdict(status) GROUP BY 1) r USING (id) " \
    "WHERE s.lab_id = $1"
