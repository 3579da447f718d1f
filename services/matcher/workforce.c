#include "matcher/workforce.h"

#include "base/log.h"

enum { RETRY_PAUSE_US = 1000000, MAX_WAITING = 1024, MISSES_TO_BE_LOST = 2 };

typedef struct {
    ScgJob *job;
    guint64 id;
    gint64 confirmed_at; /* when it was sent, or last listed in a Hello */
    guint misses;        /* Hellos since then */
} Assignment;

typedef struct {
    GBytes *peer;
    char *name;
    guint slots; /* 0 unless it is a referee that takes work and can be reached */
    GArray *assignments;
    gint64 heard_at;
    gint64 failed_at;
} Worker;

struct ScgWorkforce {
    ScgWorkforceSetup setup;
    guint64 next_id;
    GPtrArray *workers;
    GQueue waiting;
};

static Assignment *assignment_at(const Worker *worker, guint index)
{
    return &g_array_index(worker->assignments, Assignment, index);
}

static ScgJob *take_back(Worker *worker, guint index)
{
    ScgJob *job = assignment_at(worker, index)->job;
    g_array_remove_index(worker->assignments, index);
    return job;
}

static void worker_free(void *data)
{
    Worker *worker = data;
    for (guint i = 0; i < worker->assignments->len; i++)
        scg_job_free(assignment_at(worker, i)->job);
    g_array_unref(worker->assignments);
    g_bytes_unref(worker->peer);
    g_free(worker->name);
    g_free(worker);
}

ScgWorkforce *scg_workforce_new(const ScgWorkforceSetup *setup)
{
    ScgWorkforce *workforce = g_new0(ScgWorkforce, 1);
    workforce->setup = *setup;
    workforce->next_id = setup->first_id;
    workforce->workers = g_ptr_array_new_with_free_func(worker_free);
    return workforce;
}

void scg_workforce_free(ScgWorkforce *workforce)
{
    g_queue_clear_full(&workforce->waiting, (GDestroyNotify)scg_job_free);
    g_ptr_array_unref(workforce->workers);
    g_free(workforce);
}

static Worker *find_worker(const ScgWorkforce *workforce, GBytes *peer)
{
    for (guint i = 0; i < workforce->workers->len; i++) {
        Worker *worker = workforce->workers->pdata[i];
        if (g_bytes_equal(worker->peer, peer))
            return worker;
    }
    return NULL;
}

static bool lists_job(const Scg__Hello *hello, guint64 id)
{
    for (size_t i = 0; i < hello->n_jobs; i++)
        if (hello->jobs[i] == id)
            return true;
    return false;
}

/* A Hello can cross a Job on the way, so one that lacks it proves nothing. */
static void retry_lost_jobs(ScgWorkforce *workforce, Worker *worker, const Scg__Hello *hello,
                            gint64 now)
{
    for (guint i = worker->assignments->len; i-- > 0;) {
        Assignment *assignment = assignment_at(worker, i);
        if (lists_job(hello, assignment->id)) {
            assignment->confirmed_at = now;
            assignment->misses = 0;
        } else if (++assignment->misses >= MISSES_TO_BE_LOST &&
                   now - assignment->confirmed_at >= workforce->setup.lease / 2) {
            g_queue_push_head(&workforce->waiting, take_back(worker, i));
        }
    }
}

bool scg_workforce_hello(ScgWorkforce *workforce, GBytes *peer, const Scg__Hello *hello, gint64 now)
{
    Worker *worker = find_worker(workforce, peer);
    bool is_new = worker == NULL;
    if (is_new) {
        worker = g_new0(Worker, 1);
        worker->peer = g_bytes_ref(peer);
        worker->name = g_strdup(hello->worker);
        worker->assignments = g_array_new(false, false, sizeof(Assignment));
        g_ptr_array_add(workforce->workers, worker);
    }
    worker->heard_at = now;
    worker->slots = 0;
    for (size_t i = 0; i < hello->n_offers; i++)
        if (g_str_equal(hello->offers[i], SCG_OFFER_REFEREE))
            worker->slots = hello->slots;
    retry_lost_jobs(workforce, worker, hello, now);
    return is_new;
}

static bool has_reconnected(const ScgWorkforce *workforce, const Worker *silent)
{
    for (guint i = 0; i < workforce->workers->len; i++) {
        const Worker *worker = workforce->workers->pdata[i];
        if (worker->heard_at > silent->heard_at && g_str_equal(worker->name, silent->name))
            return true;
    }
    return false;
}

static void retry_orphans(ScgWorkforce *workforce, Worker *worker)
{
    guint count = worker->assignments->len;
    bool died = !has_reconnected(workforce, worker);
    for (guint i = count; i-- > 0;) {
        ScgJob *job = take_back(worker, i);
        scg_log_match(job->match.id, "worker %s fell silent with the job", worker->name);
        job->suspect |= died;
        job->kills += died && count == 1;
        if (job->kills < SCG_MAX_KILLS)
            g_queue_push_head(&workforce->waiting, job);
        else
            workforce->setup.give_up(job, "three workers died while they had only this job",
                                     workforce->setup.context);
    }
}

void scg_workforce_expire(ScgWorkforce *workforce, gint64 now)
{
    for (guint i = workforce->workers->len; i-- > 0;) {
        Worker *worker = workforce->workers->pdata[i];
        if (now - worker->heard_at < workforce->setup.lease)
            continue;
        retry_orphans(workforce, worker);
        g_ptr_array_remove_index(workforce->workers, i);
    }
}

GList *scg_workforce_peers(const ScgWorkforce *workforce)
{
    GList *peers = NULL;
    for (guint i = 0; i < workforce->workers->len; i++)
        peers = g_list_prepend(peers, ((Worker *)workforce->workers->pdata[i])->peer);
    return peers;
}

void scg_workforce_add(ScgWorkforce *workforce, ScgJob *job)
{
    g_queue_push_tail(&workforce->waiting, job);
}

static bool has_suspect(const Worker *worker)
{
    return worker->assignments->len > 0 && assignment_at(worker, 0)->job->suspect;
}

static guint free_slots(const Worker *worker)
{
    return has_suspect(worker) ? 0 : worker->slots - MIN(worker->slots, worker->assignments->len);
}

static bool may_take(const ScgWorkforce *workforce, const ScgJob *job, const Worker *worker)
{
    const ScgWorkforceSetup *setup = &workforce->setup;
    return worker->slots > 0 &&
           (setup->may_take == NULL || setup->may_take(job, worker->peer, setup->context));
}

static bool any_may_take(const ScgWorkforce *workforce, const ScgJob *job)
{
    for (guint i = 0; i < workforce->workers->len; i++)
        if (may_take(workforce, job, workforce->workers->pdata[i]))
            return true;
    return false;
}

/* The least busy; but a job that has failed waits for the worker whose last failure is oldest, or a
 * broken worker, which is always free, would use up its tries. The worker may have no free slot. */
static Worker *choose_worker(const ScgWorkforce *workforce, const ScgJob *job,
                             const Worker *reserved)
{
    Worker *best = NULL;
    for (guint i = 0; i < workforce->workers->len; i++) {
        Worker *worker = workforce->workers->pdata[i];
        if (!may_take(workforce, job, worker) || worker == reserved || has_suspect(worker) ||
            (job->failures == 0 && free_slots(worker) == 0 && !job->suspect))
            continue;
        if (best != NULL && job->failures > 0 && worker->failed_at != best->failed_at)
            best = worker->failed_at < best->failed_at ? worker : best;
        else if (best == NULL || worker->assignments->len < best->assignments->len)
            best = worker;
    }
    return best;
}

/* A worker that a suspect needs is `reserved`, and gets nothing until it has finished its jobs. */
static bool hand_out(ScgWorkforce *workforce, ScgJob *job, Worker **reserved, gint64 now)
{
    for (Worker *worker; (worker = choose_worker(workforce, job, *reserved)) != NULL;) {
        if (job->suspect && worker->assignments->len > 0) {
            if (*reserved == NULL)
                *reserved = worker;
            return false;
        }
        if (free_slots(worker) == 0)
            return false;
        Assignment assignment = {job, workforce->next_id++, now, 0};
        if (workforce->setup.send(job, assignment.id, worker->peer, workforce->setup.context)) {
            g_array_append_val(worker->assignments, assignment);
            return true;
        }
        worker->slots = 0;
    }
    return false;
}

guint scg_workforce_dispatch(ScgWorkforce *workforce, bool with_suspects, gint64 now)
{
    Worker *reserved = NULL;
    for (GList *link = workforce->waiting.head, *next = NULL; link != NULL; link = next) {
        next = link->next;
        ScgJob *job = link->data;
        if (job->spot_check != NULL && !any_may_take(workforce, job)) {
            g_queue_delete_link(&workforce->waiting, link);
            workforce->setup.give_up(job, "there is no other referee", workforce->setup.context);
        } else if (now >= job->not_before && (with_suspects || !job->suspect) &&
                   hand_out(workforce, job, &reserved, now)) {
            g_queue_delete_link(&workforce->waiting, link);
        }
    }
    guint room = 0;
    for (guint i = 0; i < workforce->workers->len; i++)
        if (workforce->workers->pdata[i] != reserved)
            room += free_slots(workforce->workers->pdata[i]);
    return workforce->waiting.length < MAX_WAITING ? room : 0;
}

ScgJob *scg_workforce_give_back(ScgWorkforce *workforce)
{
    if (scg_workforce_census(workforce).referees > 0)
        return NULL;
    for (GList *link = workforce->waiting.head; link != NULL; link = link->next) {
        ScgJob *job = link->data;
        if (job->tournament != NULL && !job->suspect && job->failures == 0) {
            g_queue_delete_link(&workforce->waiting, link);
            return job;
        }
    }
    return NULL;
}

static bool find_assignment(const Worker *worker, guint64 id, guint *index)
{
    for (*index = 0; worker != NULL && *index < worker->assignments->len; ++*index)
        if (assignment_at(worker, *index)->id == id)
            return true;
    return false;
}

const ScgJob *scg_workforce_find(const ScgWorkforce *workforce, GBytes *peer, guint64 id)
{
    const Worker *worker = find_worker(workforce, peer);
    guint index = 0;
    return find_assignment(worker, id, &index) ? assignment_at(worker, index)->job : NULL;
}

ScgJob *scg_workforce_finish(ScgWorkforce *workforce, GBytes *peer, guint64 id)
{
    Worker *worker = find_worker(workforce, peer);
    guint index = 0;
    return find_assignment(worker, id, &index) ? take_back(worker, index) : NULL;
}

void scg_workforce_retry(ScgWorkforce *workforce, ScgJob *job, GBytes *peer, const char *reason,
                         gint64 now)
{
    Worker *worker = peer != NULL ? find_worker(workforce, peer) : NULL;
    if (worker != NULL)
        worker->failed_at = now;
    g_clear_pointer(&job->result, scg_envelope_free);
    job->not_before = now + RETRY_PAUSE_US;
    if (++job->failures < SCG_MAX_FAILURES) {
        g_queue_push_tail(&workforce->waiting, job);
        return;
    }
    g_autofree char *summary = g_strconcat("workers failed five times: ", reason, NULL);
    workforce->setup.give_up(job, summary, workforce->setup.context);
}

GHashTable *scg_workforce_load_by_lab(const ScgWorkforce *workforce)
{
    GHashTable *load = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < workforce->workers->len; i++) {
        const Worker *worker = workforce->workers->pdata[i];
        for (guint k = 0; k < worker->assignments->len; k++)
            scg_job_count(assignment_at(worker, k)->job, load);
    }
    for (const GList *link = workforce->waiting.head; link != NULL; link = link->next)
        scg_job_count(link->data, load);
    return load;
}

ScgWorkforceCensus scg_workforce_census(const ScgWorkforce *workforce)
{
    ScgWorkforceCensus census = {0};
    for (guint i = 0; i < workforce->workers->len; i++) {
        const Worker *worker = workforce->workers->pdata[i];
        census.referees += worker->slots > 0;
        census.running += worker->assignments->len;
        census.suspects += has_suspect(worker);
    }
    for (const GList *link = workforce->waiting.head; link != NULL; link = link->next)
        census.suspects += ((const ScgJob *)link->data)->suspect;
    return census;
}
