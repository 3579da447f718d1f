/* passwords.h - Argon2id, on threads of its own: one hash takes 64 MiB and a tenth of a second. */
#pragma once
#include "gateway/http/request.h"

#define SCG_PASSWORD_THREADS 2
/* Anybody can have a password hashed, so games go first for the processor. */
#define SCG_PASSWORD_NICENESS 10

typedef struct {
    const char *given;  /* a password to check, or NULL */
    const char *stored; /* the hash to check it against; with NULL it is wrong, and takes as long */
    const char *chosen; /* a password to hash if `given` is absent or right, or NULL */
} ScgPasswordWork;

typedef struct {
    bool right;
    const char *stored; /* as in the work */
    const char *hash;   /* of the chosen password, if there was one */
} ScgPasswordResult;

/* Runs on a handler's thread, and sets the response. */
typedef bool (*ScgPasswordHandler)(ScgRequest *request, const ScgPasswordResult *result,
                                   GError **error);

/* Refuses a chosen password that is too short or long. Otherwise copies `work`, and makes it
 * and `then` the request's next steps. */
bool scg_passwords_work(ScgRequest *request, ScgPasswordWork work, ScgPasswordHandler then,
                        GError **error);
