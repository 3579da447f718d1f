/* reputation.h - who was first, who learned, and whose games are liked. */
#pragma once

/* A query for the scholars of the lab $1: name, breakthroughs, upsets, learning, revisions, likes.
 * $2 is SCG_ESTABLISHED_ENCOUNTERS: learning is counted from the first strength that was not
 * provisional. Only a scholar's last revision on a claim counts, or swinging to and fro would pay.
 */
#define SCG_REPUTATION_SQL                                                                      \
    "SELECT s.name, coalesce(points, 0) AS breakthroughs, coalesce(upsets, 0) AS upsets,"       \
    "    coalesce(strength - (SELECT strength FROM past_standing"                               \
    "                         WHERE scholar_id = s.id AND encounters >= $2"                     \
    "                         ORDER BY encounters LIMIT 1), 0) AS learning,"                    \
    "    coalesce(revisions, 0) AS revisions,"                                                  \
    "    (SELECT count(*) FROM liking WHERE scholar_id = s.id) AS likes "                       \
    "FROM scholar s LEFT JOIN standing ON scholar_id = s.id "                                   \
    "LEFT JOIN (SELECT scholar_id AS id, sum(points) AS points FROM breakthrough"               \
    "           WHERE lab_id = $1 GROUP BY 1) b USING (id) "                                    \
    "LEFT JOIN (SELECT scholar_id AS id, sum(wins) AS upsets"                                   \
    "           FROM dissent JOIN belief USING (claim_id, lab_id)"                              \
    "           WHERE lab_id = $1 AND verdict = held_verdict(status) GROUP BY 1) u USING (id) " \
    "LEFT JOIN (SELECT scholar_id AS id, count(*) AS revisions"                                 \
    "           FROM (SELECT DISTINCT ON (scholar_id, claim_id) * FROM revision"                \
    "                 WHERE lab_id = $1 ORDER BY scholar_id, claim_id, id DESC) last"           \
    "           JOIN belief USING (claim_id)"                                                   \
    "           WHERE (position = 'verifier') = held_verdict(status) GROUP BY 1) r USING (id) " \
    "WHERE s.lab_id = $1"
