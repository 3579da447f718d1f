#include "cli/tools/conformance/protocol.h"

/* A body that no release will have: field 2047, of no bytes, after version 1. */
static const guint8 FROM_THE_FUTURE[] = {0x08, 0x01, 0xfa, 0x7f, 0x00};

static bool await_hello(ScgStand *stand, int matcher, gint64 deadline, const char *awaited,
                        GError **error)
{
    for (guint before = stand->matchers[matcher].hellos;
         stand->matchers[matcher].hellos == before;) {
        g_autoptr(Scg__Envelope) envelope = scg_stand_next(stand, deadline, awaited, error);
        if (envelope == NULL)
            return false;
    }
    return true;
}

bool scg_check_joins(ScgStand *stand, GError **error)
{
    /* One that the user starts by hand may take its time. */
    gint64 deadline = stand->worker.pid != 0 ? scg_stand_deadline(stand) : G_MAXINT64;
    if (!await_hello(stand, 0, deadline, "Hello", error))
        return false;
    const Scg__Hello *hello = stand->hello->hello;
    return (hello->slots > 0 && hello->n_offers > 0) ||
           scg_fail(error, SCG_ERROR_INVALID,
                    "Hello has no slots or no offers, so no job would come");
}

bool scg_check_dials_others(ScgStand *stand, GError **error)
{
    scg_stand_send_json(stand, json_pack("{s{ss s[ss]}}", "welcome", "sender",
                                         stand->matchers[0].address, "matchers",
                                         stand->matchers[0].address, stand->matchers[1].address));
    return await_hello(stand, 1, scg_stand_deadline(stand), "Hello to the Welcome's second matcher",
                       error);
}

bool scg_check_ignores_unknown(ScgStand *stand, GError **error)
{
    ScgMockMatcher *matcher = &stand->matchers[0];
    void *socket = zsock_resolve(matcher->router);
    zmq_send(socket, g_bytes_get_data(matcher->peer, NULL), g_bytes_get_size(matcher->peer),
             ZMQ_SNDMORE);
    zmq_send(socket, FROM_THE_FUTURE, sizeof FROM_THE_FUTURE, 0);
    return await_hello(stand, 0, scg_stand_deadline(stand), "second Hello", error);
}

bool scg_check_forgets_jobs(ScgStand *stand, GError **error)
{
    gint64 deadline = scg_stand_deadline(stand);
    do {
        if (!await_hello(stand, 0, deadline, "Hello without the jobs that were reported", error))
            return false;
    } while (stand->hello->hello->n_jobs > 0);
    return true;
}

bool scg_check_stops_when_refused(ScgStand *stand, GError **error)
{
    scg_stand_send_json(stand, json_pack("{s{ss}}", "refusal", "reason", "the test is over"));
    gint64 deadline = scg_stand_deadline(stand);
    for (Scg__Envelope *envelope; (envelope = scg_stand_next(stand, deadline, "", NULL)) != NULL;)
        scg_envelope_free(envelope);
    return stand->has_ended ||
           scg_fail(error, SCG_ERROR_INVALID, "it went on; show a Refusal's reason, and exit");
}
