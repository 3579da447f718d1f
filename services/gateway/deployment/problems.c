#include "gateway/deployment/problems.h"

#include "bus/bus.h"

#define OVER_LIMIT                                                                           \
    "SELECT who, resource AS name, what || CASE WHEN starter_id = account_id THEN '' ELSE"   \
    "    ', in the tournaments of ' || (SELECT name FROM account WHERE id = starter_id) END" \
    "    AS what, format('Only that account is held back; %s.', remedy) AS remedy "          \
    "FROM full_quota "                                                                       \
    "UNION ALL (SELECT who, name,"                                                           \
    "    format('%s is over the limit on %s: %s in the last five minutes', who, name,"       \
    "           CASE sum(times) WHEN 1 THEN 'once' ELSE sum(times) || ' times' END),"        \
    "    'Only they are held back. If it goes on, ask them why.' "                           \
    "FROM limit_reached WHERE noted_at > now() - interval '5 minutes' "                      \
    "GROUP BY who, name ORDER BY sum(times) DESC, who, name LIMIT 50)"

const char SCG_OVER_LIMIT_SQL[] = OVER_LIMIT;

const char SCG_PROBLEMS_SQL[] =
    "SELECT 'service_missing' AS kind, format('no %s is running, so %s', kind, harm) AS what,"
    "       format('Start one: `scg down` and `scg up`, with %s among any --only. If it dies at "
    "once, its log says why.', kind)"
    "           AS remedy "
    "FROM (VALUES ('matcher', 'nothing is played'), ('strength', 'rankings stand still'),"
    "             ('belief', 'beliefs stand still'), ('metalab', 'meta-labs stand still'),"
    "             ('runner', 'stored programs do not answer')) needed (kind, harm) "
    "WHERE kind NOT IN (SELECT kind FROM live_service)"
    "  AND (kind <> 'runner' OR EXISTS (SELECT FROM scholar WHERE kind = 'stored')) "

    "UNION ALL SELECT 'service_failing', format('the %s on %s fails: %s', kind, host, trouble),"
    "    CASE WHEN trouble ~* 'no space left|disk' THEN 'Make room on the disk of PostgreSQL.'"
    "         WHEN trouble ~* 'redis' THEN 'Check that Redis runs, and its url and password.'"
    "         ELSE 'Read its log.' END || ' It goes on by itself once it can.' "
    "FROM live_service WHERE trouble IS NOT NULL "

    "UNION ALL SELECT 'jail_broken',"
    "    format('the runner on %s plays no stored programs: %s', host, problem),"
    "    'It goes on by itself once bubblewrap works. Other runners take its programs.' "
    "FROM runner_status JOIN live_service ON id = runner_id "
    "WHERE problem IS NOT NULL AND EXISTS (SELECT FROM scholar WHERE kind = 'stored') "

    "UNION ALL SELECT 'no_referee', 'no referee takes work, so nothing is played',"
    "    'Start one: `scg-referee --bus ADDRESS`, with a key from `scg worker add` on another "
    "machine or account.' "
    "WHERE EXISTS (SELECT FROM live_service WHERE kind = 'matcher') AND NOT EXISTS ("
    "    SELECT FROM live_worker WHERE slots > 0 AND '" SCG_OFFER_REFEREE "' = ANY (offers)) "

    "UNION ALL SELECT 'offer_missing',"
    "    format('tournament %s waits for a worker that offers %s', tournament_id, offer),"
    "    format('Start one: `scg worker run --bus ADDRESS --offer %s -- COMMAND`.', offer) "
    "FROM missing_offer "

    "UNION ALL SELECT 'referee_set_aside',"
    "    format('the referee %s is set aside, over match %s: %s', r.name, d.match_id, d.detail),"
    "    format('Run `scg audit`, to check the games that it has refereed. Then "
    "`scg worker reinstate %1$s`, or stop it and revoke its key.', r.name) "
    "FROM referee r LEFT JOIN worker_key k ON k.id = r.key_id,"
    "LATERAL (SELECT * FROM dispute WHERE at_fault = r.id ORDER BY found_at DESC LIMIT 1) d "
    "WHERE r.set_aside_at IS NOT NULL AND k.revoked_at IS NULL"
    "  AND (NOT k.shared OR r.id IN (SELECT referee_id FROM live_worker)) "

    "UNION ALL SELECT 'referees_disagree',"
    "    format('the referees %s and %s disagreed on %s matches in the last day, and no third "
    "could decide', a.name, b.name, count(*)),"
    "    'Run `scg audit`, which names any game that was misjudged. Start a third referee.' "
    "FROM dispute d JOIN referee a ON a.id = least(d.referee_id, d.challenger_id)"
    "               JOIN referee b ON b.id = greatest(d.referee_id, d.challenger_id) "
    "WHERE d.at_fault IS NULL AND d.found_at > now() - interval '1 day' GROUP BY a.id, b.id "

    "UNION ALL SELECT 'games_void',"
    "    format('tournament %s has %s void games; the first: %s', id, void_games, void_reason),"
    "    format('Tell the owner of the lab, who may want to `scg tournament cancel %s`.', id) "
    "FROM tournament WHERE state = 'running' AND void_games > 0 "

    "UNION ALL SELECT 'over_limit', what, remedy FROM (" OVER_LIMIT ") o";
