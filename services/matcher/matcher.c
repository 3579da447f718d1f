#include "matcher/matcher.h"

#include "base/log.h"
#include "matcher/clocks.h"
#include "matcher/lookups.h"
#include "matcher/recorder.h"
#include "matcher/requests.h"
#include "matcher/roster.h"
#include "matcher/supply.h"
#include "matcher/verify.h"
#include "matcher/workforce.h"

#include <sodium.h>

enum { MESSAGES_PER_PASS = 1024, CHORES_US = 500000 };
/* A pass waits a second at most, so a longer one means that this process was held up. */
enum { STALL_US = 1200000 };

typedef struct {
    ScgService *service;
    zsock_t *router;
    ScgStreams *streams;
    ScgSupply *supply;
    ScgWorkforce *workforce;
    ScgRecorder *recorder;
    ScgRoster *roster;
    ScgLookups *lookups;
    ScgRequests *requests;
    ScgDirector *director;
    ScgClocks clocks;
    bool advanced;    /* since the last look at the tournaments, some have moved on */
    bool parked;      /* and some matches have been parked */
    char **announced; /* the matchers that workers were last told of */
    bool has_turn;    /* to retry suspects */
    /* `now` leaves out the stalls: while a matcher does not listen, no worker is silent. */
    gint64 now;
    gint64 last_reading;
    gint64 next_chores;
    GError *error; /* for the step at hand; see `check` */
} Matcher;

/* Whatever fails in the loop is logged, and is tried again in its own time. */
static void check(Matcher *matcher, bool succeeded)
{
    if (!succeeded)
        scg_service_report(matcher->service, &matcher->error);
}

static void read_clock(Matcher *matcher)
{
    gint64 reading = g_get_monotonic_time();
    if (reading - matcher->last_reading < STALL_US)
        matcher->now += reading - matcher->last_reading;
    else
        matcher->next_chores = 0;
    matcher->last_reading = reading;
}

static bool send_job(const ScgJob *job, guint64 id, GBytes *worker, void *context)
{
    return scg_job_send(job, id, ((Matcher *)context)->router, worker);
}

static void give_up(ScgJob *job, const char *reason, void *context)
{
    Matcher *matcher = context;
    if (job->tournament == NULL) {
        scg_log("gave up on an errand: %s", reason);
        scg_requests_errand_given_up(matcher->requests, job, reason);
        scg_job_free(job);
        return;
    }
    scg_log("match %s of tournament %s is void: %s", SCG_INT(job->match.id),
            SCG_INT(job->tournament->id), reason);
    scg_job_make_void(job, reason);
    scg_recorder_add(matcher->recorder, job, matcher->now);
}

static void retry(Matcher *matcher, ScgJob *job, GBytes *peer, const char *reason)
{
    if (job->tournament != NULL)
        scg_log("match %s failed: %s", SCG_INT(job->match.id), reason);
    else
        scg_log("an errand failed: %s", reason);
    scg_workforce_retry(matcher->workforce, job, peer, reason, matcher->now);
}

static void welcome(Matcher *matcher, GBytes *peer)
{
    Scg__Welcome message = SCG__WELCOME__INIT;
    message.matchers = matcher->announced;
    message.n_matchers = g_strv_length(matcher->announced);
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_WELCOME;
    envelope.welcome = &message;
    scg_bus_send(matcher->router, peer, &envelope);
}

static void refuse(Matcher *matcher, GBytes *peer)
{
    Scg__Refusal refusal = SCG__REFUSAL__INIT;
    refusal.reason = matcher->error->message;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_REFUSAL;
    envelope.refusal = &refusal;
    scg_bus_send(matcher->router, peer, &envelope);
    g_prefix_error(&matcher->error, "refused a worker: ");
    scg_service_report(matcher->service, &matcher->error);
}

static void save_roster(Matcher *matcher)
{
    check(matcher,
          scg_roster_save(matcher->roster, scg_service_db(matcher->service), &matcher->error));
}

/* This and the next take `*envelope` if they keep it. */
static void hear_hello(Matcher *matcher, GBytes *peer, Scg__Envelope **envelope)
{
    const Scg__Hello *hello = (*envelope)->hello;
    if (!scg_verify_hello(hello, &matcher->error)) {
        refuse(matcher, peer);
        return;
    }
    scg_roster_note(matcher->roster, g_steal_pointer(envelope));
    if (!scg_workforce_hello(matcher->workforce, peer, hello, matcher->now))
        return;
    scg_log("worker %s has joined, with %u slots", hello->worker, hello->slots);
    welcome(matcher, peer);
    save_roster(matcher);
}

static void hear_result(Matcher *matcher, GBytes *peer, Scg__Envelope **envelope)
{
    const Scg__Result *result = (*envelope)->result;
    ScgJob *job = scg_workforce_finish(matcher->workforce, peer, result->job);
    if (job == NULL)
        return; /* it is late, and the job has gone to another worker */
    g_autoptr(GError) error = NULL;
    if (!scg_verify_result(job, result, &error)) {
        retry(matcher, job, peer, error->message);
        return;
    }
    job->result = g_steal_pointer(envelope);
    scg_recorder_add(matcher->recorder, job, matcher->now);
}

static void hear_held_request(Matcher *matcher, GBytes *peer, const Scg__HeldRequest *request)
{
    const ScgJob *job = scg_workforce_find(matcher->workforce, peer, request->job);
    check(matcher, scg_lookups_send_held(matcher->lookups, peer, request, job, &matcher->error));
}

static void hear(Matcher *matcher, GBytes *peer, Scg__Envelope **envelope)
{
    if ((*envelope)->version != SCG_BUS_VERSION) {
        (void)scg_fail(&matcher->error, SCG_ERROR_INVALID,
                       "the bus speaks version %d of the protocol, and not %u", SCG_BUS_VERSION,
                       (*envelope)->version);
        refuse(matcher, peer);
        return;
    }
    ScgJob *errand = NULL;
    switch ((*envelope)->body_case) {
    case SCG__ENVELOPE__BODY_HELLO:
        hear_hello(matcher, peer, envelope);
        break;
    case SCG__ENVELOPE__BODY_RESULT:
        hear_result(matcher, peer, envelope);
        break;
    case SCG__ENVELOPE__BODY_BLOB_REQUEST:
        check(matcher, scg_lookups_send_blob(matcher->lookups, peer,
                                             (*envelope)->blob_request->hash, &matcher->error));
        break;
    case SCG__ENVELOPE__BODY_HELD_REQUEST:
        hear_held_request(matcher, peer, (*envelope)->held_request);
        break;
    case SCG__ENVELOPE__BODY_REQUEST:
        errand = scg_requests_handle(matcher->requests, peer, g_steal_pointer(envelope));
        if (errand != NULL)
            scg_workforce_add(matcher->workforce, errand);
        break;
    default:
        break; /* a later release's message, or one that only matchers send */
    }
}

static void read_messages(Matcher *matcher)
{
    for (int count = 0; count < MESSAGES_PER_PASS; count++) {
        g_autoptr(GBytes) peer = NULL;
        g_autoptr(Scg__Envelope) envelope = scg_bus_receive(matcher->router, &peer);
        if (envelope == NULL)
            break;
        hear(matcher, peer, &envelope);
    }
}

static void settle_stored(Matcher *matcher, const GPtrArray *jobs, bool advanced)
{
    const ScgTournament *tournament = ((const ScgJob *)jobs->pdata[0])->tournament;
    if (tournament == NULL) {
        for (guint i = 0; i < jobs->len; i++)
            scg_requests_errand_done(matcher->requests, jobs->pdata[i]);
        return;
    }
    check(matcher,
          scg_supply_let_go(matcher->supply, SCG_ENTRY_ACKNOWLEDGE, jobs, &matcher->error));
    bool parked = false;
    bool finished = false;
    for (guint i = 0; i < jobs->len; i++) {
        parked = parked || scg_job_parked(jobs->pdata[i]) != NULL;
        finished = finished || scg_job_outcome(jobs->pdata[i]) != NULL;
    }
    matcher->parked = matcher->parked || parked;
    if (parked)
        scg_service_hint(matcher->service, SCG__HINT__TOPIC__TOPIC_PROMPTS, tournament->lab_id);
    if (finished)
        scg_service_hint(matcher->service, SCG__HINT__TOPIC__TOPIC_GAMES, tournament->lab_id);
    if (advanced)
        scg_service_hint(matcher->service, SCG__HINT__TOPIC__TOPIC_TOURNAMENTS, tournament->lab_id);
}

static void collect_batch(Matcher *matcher)
{
    g_autoptr(ScgReceipt) receipt = scg_recorder_collect(matcher->recorder, matcher->now);
    if (receipt == NULL)
        return;
    scg_service_report(matcher->service, &receipt->error);
    for (guint i = 0; i < receipt->stored->len; i++)
        settle_stored(matcher, receipt->stored->pdata[i], receipt->advanced);
    for (guint i = 0; i < receipt->refused->len; i++) {
        ScgRefusedJob *refused = &g_array_index(receipt->refused, ScgRefusedJob, i);
        retry(matcher, g_steal_pointer(&refused->job), NULL, refused->reason);
    }
    matcher->advanced = matcher->advanced || receipt->advanced;
}

static void announce_matchers(Matcher *matcher)
{
    const char *const *running = scg_service_matchers(matcher->service);
    if (g_strv_equal(running, (const char *const *)matcher->announced))
        return;
    g_strfreev(matcher->announced);
    matcher->announced = g_strdupv((char **)running);
    g_autoptr(GList) peers = scg_workforce_peers(matcher->workforce);
    for (const GList *each = peers; each != NULL; each = each->next)
        welcome(matcher, each->data);
}

/* Another matcher may have a worker for them. */
static void give_back_matches(Matcher *matcher)
{
    for (ScgJob *job; (job = scg_workforce_give_back(matcher->workforce)) != NULL;) {
        g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)scg_job_free);
        g_ptr_array_add(jobs, job);
        check(matcher,
              scg_supply_let_go(matcher->supply, SCG_ENTRY_RELEASE, jobs, &matcher->error));
    }
}

static void do_chores(Matcher *matcher)
{
    matcher->next_chores = matcher->now + CHORES_US;
    scg_workforce_expire(matcher->workforce, matcher->now);
    save_roster(matcher);
    give_back_matches(matcher);
    /* Those that have been tried keep their record here, and their leases just run out. */
    ScgWorkforceCensus census = scg_workforce_census(matcher->workforce);
    if (census.referees > 0 || census.running > 0)
        check(matcher, scg_supply_apply(matcher->supply, SCG_ENTRY_RENEW, &matcher->error));
    bool wants_turn = census.suspects > 0 && census.referees > 0;
    if (wants_turn || matcher->has_turn) {
        matcher->has_turn = scg_streams_hold_turn(matcher->streams, wants_turn, &matcher->error);
        scg_service_report(matcher->service, &matcher->error);
    }
}

static void hand_out_work(Matcher *matcher)
{
    guint room = scg_workforce_dispatch(matcher->workforce, matcher->has_turn, matcher->now);
    if (room == 0 || scg_recorder_is_full(matcher->recorder))
        return;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_autoptr(GHashTable) load = scg_workforce_load_by_lab(matcher->workforce);
    check(matcher, scg_supply_take(matcher->supply, room, load, jobs, &matcher->error));
    for (guint i = 0; i < jobs->len; i++)
        scg_workforce_add(matcher->workforce, jobs->pdata[i]);
    scg_workforce_dispatch(matcher->workforce, matcher->has_turn, matcher->now);
}

static void look_for_matches(Matcher *matcher)
{
    bool news = scg_service_hinted(matcher->service, SCG__HINT__TOPIC__TOPIC_TOURNAMENTS) ||
                matcher->advanced;
    bool paired = scg_director_tick(matcher->director, news);
    bool resumed = scg_clocks_tick(&matcher->clocks, matcher->service, matcher->parked);
    matcher->advanced = matcher->parked = false;
    if (news || paired || resumed)
        check(matcher, scg_supply_survey(matcher->supply, &matcher->error));
}

/* Returns how long the next wait may be, in milliseconds. */
static long run_pass(Matcher *matcher, bool batch_is_done)
{
    read_clock(matcher);
    announce_matchers(matcher);
    read_messages(matcher);
    if (batch_is_done)
        collect_batch(matcher);
    look_for_matches(matcher);
    if (matcher->now >= matcher->next_chores)
        do_chores(matcher);
    hand_out_work(matcher);

    bool busy = scg_workforce_census(matcher->workforce).running > 0;
    gint64 due = scg_recorder_flush(matcher->recorder, busy, matcher->now);
    if (busy)
        due = MIN(due, matcher->next_chores);
    return due == G_MAXINT64 ? -1 : MAX(0, (due - matcher->now + 999) / 1000);
}

/* Stores what has been played, and leaves the rest for the other matchers to take at once. */
static void hand_over(Matcher *matcher)
{
    collect_batch(matcher);
    scg_recorder_flush(matcher->recorder, false, matcher->now);
    collect_batch(matcher);
    check(matcher, scg_supply_apply(matcher->supply, SCG_ENTRY_RELEASE, &matcher->error));
}

static ScgStreams *open_streams(ScgService *service, GError **error)
{
    const ScgConfig *config = scg_service_config(service);
    g_autoptr(PGresult) rows =
        scg_db_query(scg_service_db(service), "SELECT id FROM deployment", SCG_NO_ARGS, error);
    if (rows == NULL)
        return NULL;
    return scg_streams_new(config->redis_url, scg_db_text(rows, 0, 0), scg_service_id(service),
                           config->lease_ms, error);
}

static bool matcher_open(Matcher *matcher, GError **error)
{
    const ScgConfig *config = scg_service_config(matcher->service);
    ScgDb *db = scg_service_db(matcher->service);
    matcher->router = scg_bus_socket(ZMQ_ROUTER);
    g_autofree char *address = scg_bus_bind(
        matcher->router, config->bus_address != NULL ? config->bus_address : "tcp://127.0.0.1:*",
        error);
    if (address == NULL)
        return false;
    matcher->streams = open_streams(matcher->service, error);
    if (matcher->streams == NULL)
        return false;
    ScgWorkforceSetup setup = {.send = send_job,
                               .give_up = give_up,
                               .context = matcher,
                               .lease = config->lease_ms * G_TIME_SPAN_MILLISECOND,
                               .first_id = ((guint64)randombytes_random() << 30) + 1};
    matcher->workforce = scg_workforce_new(&setup);
    matcher->supply = scg_supply_new(db, matcher->streams);
    matcher->roster = scg_roster_new();
    matcher->lookups = scg_lookups_new(db, matcher->router);
    matcher->director = scg_director_new(matcher->service);
    matcher->requests = scg_requests_new(matcher->service, matcher->director, matcher->router);
    matcher->announced = g_new0(char *, 1);
    matcher->recorder = scg_recorder_new(config->database_url, error);
    scg_service_advertise(matcher->service, address);
    return matcher->recorder != NULL;
}

static void matcher_clear(Matcher *matcher)
{
    g_clear_pointer(&matcher->recorder, scg_recorder_free);
    g_clear_pointer(&matcher->requests, scg_requests_free);
    g_clear_pointer(&matcher->director, scg_director_free);
    g_clear_pointer(&matcher->lookups, scg_lookups_free);
    g_clear_pointer(&matcher->roster, scg_roster_free);
    g_clear_pointer(&matcher->supply, scg_supply_free);
    g_clear_pointer(&matcher->workforce, scg_workforce_free);
    g_clear_pointer(&matcher->streams, scg_streams_free);
    g_strfreev(matcher->announced);
    scg_bus_close(matcher->router);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matcher, matcher_clear)

bool scg_matcher_serve(ScgService *service, GError **error)
{
    g_auto(Matcher) matcher = {.service = service};
    if (!matcher_open(&matcher, error))
        return false;
    zmq_pollitem_t items[] = {
        {.fd = scg_recorder_fd(matcher.recorder), .events = ZMQ_POLLIN},
        {.socket = zsock_resolve(matcher.router), .events = ZMQ_POLLIN},
        {.socket = zsock_resolve(scg_service_matcher_socket(service)), .events = ZMQ_POLLIN}};
    for (long timeout_ms = 0; scg_service_wait(service, items, G_N_ELEMENTS(items), timeout_ms);)
        timeout_ms = run_pass(&matcher, items[0].revents != 0);
    hand_over(&matcher);
    return true;
}
