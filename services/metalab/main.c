#include "derived/follower.h"
#include "metalab/images.h"
#include "metalab/translations.h"

typedef struct {
    bool renew; /* reductions have changed */
    bool read;  /* statuses have changed */
    bool ask;   /* images are due, and a matcher is there */
} Work;

static bool can_ask(zsock_t *matchers)
{
    return (zsock_events(matchers) & ZMQ_POLLOUT) != 0;
}

static bool find_work(ScgDb *db, zsock_t *matchers, Work *work, GError **error)
{
    g_autoptr(PGresult) row = scg_db_query(
        db,
        "SELECT EXISTS (SELECT FROM new_reduction) OR EXISTS (SELECT FROM outdated_translation),"
        "       EXISTS (SELECT FROM lagging_translation), EXISTS (SELECT FROM due_image)",
        SCG_NO_ARGS, error);
    if (row != NULL)
        *work = (Work){.renew = scg_db_bool(row, 0, 0),
                       .read = scg_db_bool(row, 0, 1),
                       .ask = scg_db_bool(row, 0, 2) && can_ask(matchers)};
    return row != NULL;
}

/* Chains cross meta-labs, so copies of the service take turns at all of them, under one lock. */
static bool take_turn(ScgDb *db, zsock_t *matchers, Work work, ScgUnnest *answers, GError **error)
{
    g_auto(ScgUnnest) stored = *answers;
    *answers = (ScgUnnest){0};
    g_autoptr(ScgTransaction) transaction = scg_derived_begin(db, false, error);
    if (transaction == NULL ||
        !scg_db_run(db, "SELECT pg_advisory_xact_lock($1, 0)",
                    SCG_ARGS(SCG_INT(SCG__HINT__TOPIC__TOPIC_PAIRS)), error) ||
        !scg_images_store(db, &stored, error) ||
        (work.read && !scg_translations_read_beliefs(db, error)) ||
        (work.renew && !scg_translations_renew(db, error)))
        return false;
    if (!can_ask(matchers))
        return scg_transaction_commit(transaction, error);

    g_autoptr(PGresult) due = scg_images_take_due(db, error);
    if (due == NULL || !scg_transaction_commit(transaction, error))
        return false;
    scg_images_ask(matchers, due, answers);
    return true;
}

static bool serve(ScgService *service, G_GNUC_UNUSED GError **fatal)
{
    ScgDb *db = scg_service_db(service);
    zsock_t *matchers = scg_service_matcher_socket(service);
    zmq_pollitem_t replies = {.socket = zsock_resolve(matchers), .events = ZMQ_POLLIN};
    g_auto(ScgUnnest) answers = {0};
    bool look = true;
    while (scg_service_wait(service, &replies, 1, look || answers.rows > 0 ? 0 : -1)) {
        look |= scg_service_hinted(service, SCG__HINT__TOPIC__TOPIC_BELIEFS);
        look |= scg_service_hinted(service, SCG__HINT__TOPIC__TOPIC_LABS);
        scg_images_receive(matchers, &answers);

        g_autoptr(GError) error = NULL;
        Work work = {0};
        if (look && !find_work(db, matchers, &work, &error))
            scg_service_report(service, &error);
        look = false;
        if (!work.renew && !work.read && !work.ask && answers.rows == 0)
            continue;
        if (take_turn(db, matchers, work, &answers, &error)) {
            scg_service_hint(service, SCG__HINT__TOPIC__TOPIC_PAIRS, 0);
            look = work.renew || work.read;
        }
        scg_service_report(service, &error);
    }
    return true;
}

int main(int argc, char **argv)
{
    return scg_service_main("metalab", "Checks labs against each other along reductions.", serve,
                            argc, argv);
}
