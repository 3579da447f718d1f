/* externs.h - `--extern sim/2=exec:COMMAND`: the programs that stand in for workers offline. */
#pragma once
#include "externs/book.h"

/* What the option has said. Every lab that the process opens uses it. */
gboolean scg_extern_option_take(const char *option, const char *text, void *data, GError **error);

/* An entry for a command's options. */
#define SCG_EXTERN_OPTION                                                                   \
    {                                                                                       \
        "extern", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK,                         \
            G_GNUC_EXTENSION(void *) scg_extern_option_take,                                \
            "Compute the externs from OFFER by a program; repeatable", "OFFER=exec:COMMAND" \
    }

/* Fails unless the option has given a program for each of the lab's needs. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_externs_cover(const ScgLab *lab, GError **error);

/* Those programs, each started at its first call. */
typedef struct ScgExterns ScgExterns;

ScgExterns *scg_externs_new(void);
void scg_externs_free(ScgExterns *externs);
/* An ScgCaller, whose data is an ScgExterns. */
ScgValue *scg_externs_call(void *data, const ScgCall *call, GError **error);
