#include "matcher/workers/cancelling.h"

#include "base/log.h"
#include "matcher/outcomes.h"

static void drop(ScgMatcher *matcher, ScgJob *job)
{
    scg_workforce_remove(matcher->workforce, job, matcher->now);
    scg_accounting_charge(matcher->accounting, job);
    if (job->tournament != NULL) {
        scg_log_match(job->match.id, "the match is cancelled, and so is its job");
        scg_matcher_check(matcher, scg_supply_cancel(matcher->supply, job, &matcher->error));
    } else {
        scg_requests_job_dropped(matcher->requests, job);
    }
    scg_job_free(job);
}

static void time_out(ScgMatcher *matcher, ScgJob *job)
{
    scg_workforce_remove(matcher->workforce, job, matcher->now);
    if (job->ran_us >= SCG_SLOW_US)
        scg_accounting_report(matcher->accounting, job->share.account, "the time of one job");
    job->timed_out = true;
    g_autofree char *reason = g_strdup_printf(
        "the job was stopped at its time limit of %g seconds, and nothing of it counts",
        (double)job->time_ms / 1000);
    scg_outcome_give_up(job, reason, matcher);
}

static void drop_cancelled(ScgMatcher *matcher, const GPtrArray *matches)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < matches->len; i++)
        scg_array_add_int(ids, ((const ScgJob *)matches->pdata[i])->match.id);
    g_autoptr(PGresult) rows =
        scg_db_query(scg_db_keyed(scg_service_db(matcher->service)),
                     "SELECT n FROM unnest($1::bigint[]) WITH ORDINALITY job (id, n) "
                     "WHERE (SELECT state FROM match WHERE id = job.id) = 'cancelled'",
                     SCG_ARGS(scg_array_text(ids)), &matcher->error);
    scg_matcher_check(matcher, rows != NULL);
    for (int row = 0; row < PQntuples(rows); row++)
        drop(matcher, matches->pdata[scg_db_int(rows, row, 0) - 1]);
}

void scg_cancel_due_jobs(ScgMatcher *matcher)
{
    g_autoptr(GPtrArray) jobs = scg_workforce_jobs(matcher->workforce);
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        ScgJob *job = jobs->pdata[i];
        if (job->service_request.wanted_until != 0 &&
            matcher->now >= job->service_request.wanted_until)
            drop(matcher, job);
        else if (matcher->now >= scg_job_deadline(job))
            time_out(matcher, job);
        else if (job->tournament != NULL)
            g_ptr_array_add(matches, job);
    }
    if (matches->len > 0)
        drop_cancelled(matcher, matches);
}
