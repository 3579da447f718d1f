#include "matcher/director.h"

#include "matcher/start.h"

struct ScgDirector {
    ScgService *service;
};

ScgDirector *scg_director_new(ScgService *service)
{
    ScgDirector *director = g_new(ScgDirector, 1);
    director->service = service;
    return director;
}

void scg_director_free(ScgDirector *director)
{
    g_free(director);
}

bool scg_director_tick(G_GNUC_UNUSED ScgDirector *director, G_GNUC_UNUSED bool news)
{
    return false; /* a Swiss tournament or a round robin waits only for its matches */
}

bool scg_director_obey(ScgDirector *director, const Scg__Request *request, gint64 *id,
                       GError **error)
{
    if (request->action_case != SCG__REQUEST__ACTION_START_TOURNAMENT)
        return scg_fail(error, SCG_ERROR_INVALID, "this matcher does not know the request");
    if (!scg_tournament_start(scg_service_db(director->service), request->start_tournament, id,
                              error))
        return false;
    scg_service_hint(director->service, SCG__HINT__TOPIC__TOPIC_TOURNAMENTS,
                     request->start_tournament->lab_id);
    return true;
}
