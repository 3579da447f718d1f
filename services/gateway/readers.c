#include "gateway/readers.h"

#include "gateway/router.h"

enum { THREADS = 4 };

struct ScgReaders {
    ScgThreads *threads;
    GAsyncQueue *idle; /* of ScgDb, the last used first, so that a quiet gateway connects one */
};

ScgReaders *scg_readers_new(const char *database_url)
{
    ScgReaders *readers = g_new(ScgReaders, 1);
    readers->threads = scg_threads_new(THREADS);
    readers->idle = g_async_queue_new_full((GDestroyNotify)scg_db_free);
    for (int i = 0; i < THREADS; i++)
        g_async_queue_push(readers->idle, scg_db_new(database_url));
    return readers;
}

void scg_readers_free(ScgReaders *readers)
{
    scg_threads_free(readers->threads);
    g_async_queue_unref(readers->idle);
    g_free(readers);
}

ScgThreads *scg_readers_threads(const ScgReaders *readers)
{
    return readers->threads;
}

static bool call_handler(ScgRequest *request, void *idle, GError **error)
{
    ScgDb *loops_db = request->db;
    request->db = g_async_queue_pop(idle);
    bool answered = request->route->handler(request, error);
    g_async_queue_push_front(idle, request->db);
    request->db = loops_db;
    return answered;
}

bool scg_readers_answer(ScgRequest *request, GError **error)
{
    ScgReaders *readers = request->gateway->readers;
    return scg_threads_start(readers->threads, request,
                             (ScgThreadJob){.work = call_handler, .data = readers->idle}, error);
}
