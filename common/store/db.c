#include "store/db.h"

#include "base/log.h"

#include <string.h>

struct ScgTransaction {
    ScgDb *db;
};

struct ScgDb {
    char *url;
    PGconn *connection;
    bool in_transaction;
};

/* JIT compiling costs more than any of our statements takes. A frozen service must not keep its
 * locks, and a stuck statement must not keep a service from its loop. */
static const char SESSION_SETUP[] = "SET jit = off;"
                                    "SET client_min_messages = warning;"
                                    "SET timezone = 'UTC';"
                                    "SET statement_timeout = '120s';"
                                    "SET idle_in_transaction_session_timeout = '30s'";

ScgDb *scg_db_new(const char *url)
{
    ScgDb *db = g_new0(ScgDb, 1);
    db->url = g_strdup(url);
    return db;
}

void scg_db_free(ScgDb *db)
{
    if (db == NULL)
        return;
    PQfinish(db->connection);
    g_free(db->url);
    g_free(db);
}

static ScgErrorCode code_of_state(const char *state)
{
    if (state == NULL)
        return SCG_ERROR_UNAVAILABLE;
    if (g_str_equal(state, "23505"))
        return SCG_ERROR_CONFLICT;
    if (g_str_has_prefix(state, "22"))
        return SCG_ERROR_INVALID;
    static const char *const passing[] = {"08", "25P03", "40", "53", "55P03", "57", "58"};
    for (size_t i = 0; i < G_N_ELEMENTS(passing); i++)
        if (g_str_has_prefix(state, passing[i]))
            return SCG_ERROR_UNAVAILABLE;
    return SCG_ERROR_IO;
}

static bool fail_with_connection(const ScgDb *db, GError **error)
{
    const char *message = PQerrorMessage(db->connection);
    return scg_fail(error, SCG_ERROR_UNAVAILABLE, "could not reach PostgreSQL: %.*s",
                    (int)strcspn(message, "\n"), message);
}

/* Takes `result`, and gives it back if it has a status of success. */
static PGresult *checked(const ScgDb *db, PGresult *result, GError **error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK || status == PGRES_COPY_IN)
        return result;
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (message == NULL)
        fail_with_connection(db, error);
    else
        scg_fail(error, code_of_state(PQresultErrorField(result, PG_DIAG_SQLSTATE)),
                 "PostgreSQL: %s", message);
    PQclear(result);
    return NULL;
}

static void log_notice(void *unused G_GNUC_UNUSED, const char *message)
{
    scg_log("PostgreSQL: %s", message);
}

static bool ensure_connected(ScgDb *db, GError **error)
{
    if (PQstatus(db->connection) == CONNECTION_OK)
        return true;
    if (db->in_transaction)
        return fail_with_connection(db, error);
    PQfinish(db->connection);
    const char *keys[] = {"connect_timeout", "client_encoding", "application_name", "dbname", NULL};
    const char *values[] = {"5", "UTF8", g_get_prgname(), db->url, NULL};
    db->connection = PQconnectdbParams(keys, values, true);
    if (PQstatus(db->connection) != CONNECTION_OK)
        return fail_with_connection(db, error);
    PQsetNoticeProcessor(db->connection, log_notice, NULL);
    g_autoptr(PGresult) result = checked(db, PQexec(db->connection, SESSION_SETUP), error);
    return result != NULL;
}

PGresult *scg_db_query(ScgDb *db, const char *sql, ScgArgs args, GError **error)
{
    if (!ensure_connected(db, error))
        return NULL;
    return checked(
        db, PQexecParams(db->connection, sql, args.count, NULL, args.values, NULL, NULL, 0), error);
}

bool scg_db_run(ScgDb *db, const char *sql, ScgArgs args, GError **error)
{
    g_autoptr(PGresult) result = scg_db_query(db, sql, args, error);
    return result != NULL;
}

bool scg_db_script(ScgDb *db, const char *sql, GError **error)
{
    if (!ensure_connected(db, error))
        return false;
    g_autoptr(PGresult) result = checked(db, PQexec(db->connection, sql), error);
    return result != NULL;
}

bool scg_db_copy(ScgDb *db, const char *sql, const GString *rows, GError **error)
{
    if (!scg_db_script(db, sql, error))
        return false;
    if (PQputCopyData(db->connection, rows->str, (int)rows->len) != 1 ||
        PQputCopyEnd(db->connection, NULL) != 1)
        return fail_with_connection(db, error);
    g_autoptr(PGresult) result = checked(db, PQgetResult(db->connection), error);
    for (PGresult *rest; (rest = PQgetResult(db->connection)) != NULL;)
        PQclear(rest);
    return result != NULL;
}

static ScgTransaction *begin(ScgDb *db, const char *statement, GError **error)
{
    if (!scg_db_script(db, statement, error))
        return NULL;
    db->in_transaction = true;
    ScgTransaction *transaction = g_new(ScgTransaction, 1);
    transaction->db = db;
    return transaction;
}

ScgTransaction *scg_db_begin(ScgDb *db, GError **error)
{
    return begin(db, "BEGIN", error);
}

ScgTransaction *scg_db_begin_snapshot(ScgDb *db, GError **error)
{
    return begin(db, "BEGIN ISOLATION LEVEL REPEATABLE READ", error);
}

bool scg_transaction_commit(ScgTransaction *transaction, GError **error)
{
    ScgDb *db = g_steal_pointer(&transaction->db);
    g_autoptr(PGresult) result = scg_db_query(db, "COMMIT", SCG_NO_ARGS, error);
    db->in_transaction = false;
    if (result == NULL)
        return false;
    /* After a failed statement, COMMIT succeeds and rolls back. */
    return g_str_equal(PQcmdStatus(result), "COMMIT") ||
           scg_fail(error, SCG_ERROR_IO, "PostgreSQL rolled the transaction back");
}

void scg_transaction_free(ScgTransaction *transaction)
{
    if (transaction != NULL && transaction->db != NULL) {
        PQclear(PQexec(transaction->db->connection, "ROLLBACK"));
        transaction->db->in_transaction = false;
    }
    g_free(transaction);
}
