#include "cli/tools/conformance/protocol.h"

/* A body that no release will have: field 2047, of no bytes, after version 1. */
static const guint8 FROM_THE_FUTURE[] = {0x08, 0x01, 0xfa, 0x7f, 0x00};

static bool await_hello(ScgHarness *harness, int matcher, gint64 deadline, const char *awaited,
                        GError **error)
{
    for (guint before = harness->matchers[matcher].hellos;
         harness->matchers[matcher].hellos == before;) {
        g_autoptr(Scg__Envelope) envelope = scg_harness_next(harness, deadline, awaited, error);
        if (envelope == NULL)
            return false;
    }
    return true;
}

bool scg_check_joins(ScgHarness *harness, GError **error)
{
    /* One that the user starts by hand may take its time. */
    gint64 deadline = harness->worker.pid != 0 ? scg_harness_deadline(harness) : G_MAXINT64;
    if (!await_hello(harness, 0, deadline, "Hello", error))
        return false;
    const Scg__Hello *hello = harness->hello->hello;
    return (hello->slots > 0 && hello->n_offers > 0) ||
           scg_fail(error, SCG_ERROR_INVALID,
                    "Hello has no slots or no offers, so no job would come");
}

bool scg_check_dials_others(ScgHarness *harness, GError **error)
{
    scg_harness_send_json(
        harness, json_pack("{s{ss s[ss]}}", "welcome", "sender", harness->matchers[0].address,
                           "matchers", harness->matchers[0].address, harness->matchers[1].address));
    return await_hello(harness, 1, scg_harness_deadline(harness),
                       "Hello to the Welcome's second matcher", error);
}

bool scg_check_ignores_unknown(ScgHarness *harness, GError **error)
{
    ScgMockMatcher *matcher = &harness->matchers[0];
    void *socket = zsock_resolve(matcher->router);
    zmq_send(socket, g_bytes_get_data(matcher->peer, NULL), g_bytes_get_size(matcher->peer),
             ZMQ_SNDMORE);
    zmq_send(socket, FROM_THE_FUTURE, sizeof FROM_THE_FUTURE, 0);
    return await_hello(harness, 0, scg_harness_deadline(harness), "second Hello", error);
}

bool scg_check_forgets_jobs(ScgHarness *harness, GError **error)
{
    gint64 deadline = scg_harness_deadline(harness);
    do {
        if (!await_hello(harness, 0, deadline, "Hello without the jobs that were reported", error))
            return false;
    } while (harness->hello->hello->n_jobs > 0);
    return true;
}

bool scg_check_stops_when_refused(ScgHarness *harness, GError **error)
{
    scg_harness_send_json(harness, json_pack("{s{ss}}", "refusal", "reason", "the test is over"));
    gint64 deadline = scg_harness_deadline(harness);
    for (Scg__Envelope *envelope;
         (envelope = scg_harness_next(harness, deadline, "", NULL)) != NULL;)
        scg_envelope_free(envelope);
    return harness->has_ended ||
           scg_fail(error, SCG_ERROR_INVALID, "it went on; show a Refusal's reason, and exit");
}
