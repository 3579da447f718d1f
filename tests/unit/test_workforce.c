#include "check.h"

#include "matcher/workforce.h"

enum { LEASE = 5000000, SECOND = 1000000, WORKERS = 8, JOBS = 8 };

/* Workers and jobs are numbered; a job's number is its match's board. */
typedef struct {
    ScgWorkforce *workforce;
    gint64 now;
    GBytes *peers[WORKERS];
    bool unreachable[WORKERS];
    int holder[JOBS]; /* who it was last sent to, or -1 */
    guint64 ids[JOBS];
    guint sends[JOBS];
    bool given_up[JOBS];
} Bench;

static bool send_job(const ScgJob *job, guint64 id, GBytes *peer, void *context)
{
    Bench *bench = context;
    int worker = *(const int *)g_bytes_get_data(peer, NULL);
    if (bench->unreachable[worker])
        return false;
    bench->holder[job->match.board] = worker;
    bench->ids[job->match.board] = id;
    bench->sends[job->match.board]++;
    return true;
}

static void give_up(ScgJob *job, const char *reason G_GNUC_UNUSED, void *context)
{
    ((Bench *)context)->given_up[job->match.board] = true;
    scg_job_free(job);
}

static int set_up(void **state)
{
    Bench *bench = g_new0(Bench, 1);
    bench->now = SECOND;
    bench->workforce =
        scg_workforce_new(&(ScgWorkforceSetup){send_job, NULL, give_up, bench, LEASE, 1});
    for (int i = 0; i < WORKERS; i++)
        bench->peers[i] = g_bytes_new(&i, sizeof i);
    memset(bench->holder, -1, sizeof bench->holder);
    *state = bench;
    return 0;
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    scg_workforce_free(bench->workforce);
    for (int i = 0; i < WORKERS; i++)
        g_bytes_unref(bench->peers[i]);
    g_free(bench);
    return 0;
}

static void hello_as(Bench *bench, int worker, char name, guint slots, const char *offer)
{
    guint64 held[JOBS];
    Scg__Hello hello = SCG__HELLO__INIT;
    hello.worker = (char[]){name, '\0'};
    hello.slots = slots;
    hello.n_offers = 1;
    hello.offers = (char **)&offer;
    hello.jobs = held;
    for (int job = 0; job < JOBS; job++)
        if (bench->holder[job] == worker)
            held[hello.n_jobs++] = bench->ids[job];
    scg_workforce_hello(bench->workforce, bench->peers[worker], &hello, bench->now);
}

static void hello(Bench *bench, int worker, guint slots)
{
    hello_as(bench, worker, (char)('a' + worker), slots, SCG_OFFER_REFEREE);
}

static guint dispatch(Bench *bench)
{
    return scg_workforce_dispatch(bench->workforce, true, bench->now);
}

static guint add_jobs(Bench *bench, guint first, guint count)
{
    for (guint i = first; i < first + count; i++) {
        ScgJob *job = g_new0(ScgJob, 1);
        job->match.board = i;
        scg_workforce_add(bench->workforce, job);
    }
    return dispatch(bench);
}

static ScgJob *finish(Bench *bench, int job)
{
    return scg_workforce_finish(bench->workforce, bench->peers[bench->holder[job]],
                                bench->ids[job]);
}

/* Every other worker dies. */
static void replace_workers_by(Bench *bench, int worker, guint slots)
{
    bench->now += LEASE;
    hello(bench, worker, slots);
    scg_workforce_expire(bench->workforce, bench->now);
    dispatch(bench);
}

static void jobs_spread_over_the_free_slots_of_referees(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 2);
    hello(bench, 1, 2);
    hello(bench, 2, 0);
    hello_as(bench, 3, 'd', 9, "sim/2");
    assert_int_equal(add_jobs(bench, 0, 2), 2);
    assert_int_equal(bench->holder[0] + bench->holder[1], 1);
    assert_int_equal(add_jobs(bench, 2, 3), 0);
    assert_int_equal(bench->holder[4], -1);
}

static void only_the_job_that_kills_is_given_up(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 3);
    add_jobs(bench, 0, 3);
    replace_workers_by(bench, 1, 3);
    assert_int_equal(scg_workforce_census(bench->workforce).running, 1);
    scg_job_free(finish(bench, 0));
    dispatch(bench);
    for (int worker = 2; worker < 2 + SCG_MAX_KILLS; worker++) {
        assert_false(bench->given_up[1]);
        assert_int_equal(bench->holder[1], worker - 1);
        replace_workers_by(bench, worker, 3);
    }
    assert_true(bench->given_up[1]);
    assert_false(bench->given_up[0] || bench->given_up[2]);
    assert_int_equal(bench->holder[2], 1 + SCG_MAX_KILLS);
}

static void a_busy_worker_is_emptied_for_a_suspect(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 1);
    add_jobs(bench, 0, 1);
    hello(bench, 1, 2);
    add_jobs(bench, 1, 1);
    replace_workers_by(bench, 1, 2);
    assert_int_equal(add_jobs(bench, 2, 1), 0);
    assert_int_equal(bench->holder[2], -1);
    scg_job_free(finish(bench, 1));
    assert_int_equal(scg_workforce_dispatch(bench->workforce, true, bench->now), 0);
    assert_int_equal(bench->holder[0], 1);
    assert_int_equal(bench->holder[2], -1);
}

static void workers_that_died_idle_or_reconnected_blame_nothing(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 2);
    bench->unreachable[0] = true;
    assert_int_equal(add_jobs(bench, 0, 2), 0);
    replace_workers_by(bench, 1, 2);
    assert_int_equal(scg_workforce_census(bench->workforce).running, 2);
    bench->now += LEASE;
    hello_as(bench, 2, 'b', 2, SCG_OFFER_REFEREE);
    scg_workforce_expire(bench->workforce, bench->now);
    dispatch(bench);
    assert_true(bench->holder[0] == 2 && bench->holder[1] == 2);
}

static void a_job_that_hellos_keep_omitting_is_sent_again(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 2);
    add_jobs(bench, 0, 2);
    guint64 lost_id = bench->ids[0];
    bench->holder[0] = -1;
    for (int beat = 1; beat <= 3; beat++) {
        assert_int_equal(bench->sends[0], 1);
        bench->now += SECOND;
        hello(bench, 0, 2);
        dispatch(bench);
    }
    assert_int_equal(bench->sends[0], 2);
    assert_int_equal(bench->sends[1], 1);
    assert_null(scg_workforce_finish(bench->workforce, bench->peers[0], lost_id));
}

static void fail_job(Bench *bench, int job)
{
    guint sends = bench->sends[job];
    scg_workforce_retry(bench->workforce, finish(bench, job), bench->peers[bench->holder[job]],
                        "broken", bench->now);
    dispatch(bench);
    assert_int_equal(bench->sends[job], sends);
    bench->now += SECOND;
    dispatch(bench);
}

static void a_failed_job_waits_for_a_sound_worker(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 1);
    hello(bench, 1, 1);
    add_jobs(bench, 0, 2);
    int sound = bench->holder[1];
    fail_job(bench, 0);
    assert_int_equal(bench->sends[0], 1);
    scg_job_free(finish(bench, 1));
    dispatch(bench);
    assert_int_equal(bench->holder[0], sound);
}

static void a_job_that_always_fails_is_given_up(void **state)
{
    Bench *bench = *state;
    hello(bench, 0, 1);
    add_jobs(bench, 0, 1);
    for (int i = 0; i < SCG_MAX_FAILURES; i++) {
        assert_false(bench->given_up[0]);
        fail_job(bench, 0);
    }
    assert_true(bench->given_up[0]);
}

#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(jobs_spread_over_the_free_slots_of_referees),
        BENCH_TEST(only_the_job_that_kills_is_given_up),
        BENCH_TEST(a_busy_worker_is_emptied_for_a_suspect),
        BENCH_TEST(workers_that_died_idle_or_reconnected_blame_nothing),
        BENCH_TEST(a_job_that_hellos_keep_omitting_is_sent_again),
        BENCH_TEST(a_failed_job_waits_for_a_sound_worker),
        BENCH_TEST(a_job_that_always_fails_is_given_up),
    };
    g_set_prgname("test_workforce"); /* the log names its program */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
