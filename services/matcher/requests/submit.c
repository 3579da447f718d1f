#include "matcher/requests/submit.h"

#include "matcher/results/games.h"

static bool find_earlier(ScgDb *db, ScgServiceRequest *service_request, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT game_id FROM submission WHERE key = $1",
                     SCG_ARGS(service_request->request->request->submit->key), error);
    service_request->game_id = PQntuples(rows) > 0 ? scg_db_int(rows, 0, 0) : 0;
    return rows != NULL;
}

static bool read_scholar(ScgDb *db, ScgServiceRequest *service_request, gint64 scholar_id,
                         GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT version FROM scholar WHERE id = $1 AND lab_id = $2",
                     SCG_ARGS(SCG_INT(scholar_id), SCG_INT(service_request->lab_id)), error);
    if (rows == NULL)
        return false;
    if (PQntuples(rows) == 0)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "lab \"%s\" has no scholar %s",
                        service_request->lab_name, SCG_INT(scholar_id));
    service_request->avatar_version = (gint32)scg_db_int(rows, 0, 0);
    return true;
}

bool scg_submission_prepare(ScgDb *db, ScgServiceRequest *service_request, const char *bundle,
                            GError **error)
{
    Scg__Submit *submit = service_request->request->request->submit;
    if (submit->task == NULL || !g_uuid_string_is_valid(submit->key))
        return scg_fail(error, SCG_ERROR_INVALID, "a submission needs a UUID and a task");
    if (submit->received_at <= 0)
        submit->received_at = g_get_real_time();
    if ((submit->scholar_id != 0 &&
         !read_scholar(db, service_request, submit->scholar_id, error)) ||
        !find_earlier(db, service_request, error))
        return false;
    Scg__Job message = SCG__JOB__INIT;
    message.lab = (char *)bundle;
    message.task_case = SCG__JOB__TASK_SUBMIT;
    message.submit = submit->task;
    if (service_request->game_id == 0)
        service_request->work = scg_job_message_copy(&message);
    return true;
}

bool scg_submission_store(ScgDb *db, ScgJob *job, GError **error)
{
    if (scg_job_outcome(job) == NULL)
        return true;
    ScgServiceRequest *service_request = &job->service_request;
    g_autoptr(ScgGameWriter) writer =
        scg_game_writer_open(db, service_request->lab_id, service_request->epoch, NULL, error);
    if (writer == NULL || !find_earlier(db, service_request, error))
        return false;
    if (service_request->game_id != 0)
        return true;

    const Scg__Submit *submit = service_request->request->request->submit;
    ScgEntrant author = {.scholar_id = submit->scholar_id,
                         .avatar_version = service_request->avatar_version};
    ScgGameRow row = scg_game_row(scg_job_outcome(job), 0);
    row.seats[0] = submit->scholar_id != 0 ? &author : NULL;
    row.encounter = 1;
    row.referee_id = job->referee_id;
    row.played_at = submit->received_at;
    row.lifted_from = (gint64)submit->lifted_from;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof row);
    g_array_append_val(rows, row);
    if (!scg_game_writer_append(writer, rows, error))
        return false;
    service_request->game_id = g_array_index(rows, ScgGameRow, 0).id;
    return scg_db_run(db, "INSERT INTO submission (key, game_id) VALUES ($1, $2)",
                      SCG_ARGS(submit->key, SCG_INT(service_request->game_id)), error) &&
           scg_game_writer_commit(writer, error);
}
