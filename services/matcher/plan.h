/* plan.h - what the owner asked of a tournament, and the schedule that follows from it. No I/O. */
#pragma once
#include "base/error.h"

enum { SCG_MAX_ROUNDS = 1000000, SCG_MAX_ENCOUNTERS = 1000 };

typedef enum { SCG_FORMAT_SWISS, SCG_FORMAT_ROUND_ROBIN } ScgFormat;
typedef enum { SCG_CLAIMS_ALTERNATE, SCG_CLAIMS_PENDING } ScgClaimSource;

/* What an encounter is about: a family, and the parameters that are not left to the proposer. */
typedef struct {
    char *family;
    char *given;
} ScgTopic;

typedef struct {
    ScgFormat format;
    ScgClaimSource claims;
    guint64 seed;
    guint rounds; /* this and `encounters` are 0 where they are left to the schedule */
    guint encounters;
    guint cycles;
    bool proposed;
    char *only_family; /* of the pending claims; NULL for any */
    GArray *topics;    /* of ScgTopic: the sweep, or the claims to deal */
} ScgPlan;

/* Reads the JSON that the table `tournament` describes. A plan of pending claims has no topics. */
ScgPlan *scg_plan_parse(const char *text, GError **error);
void scg_plan_add_topic(ScgPlan *plan, const char *family, const char *given);
void scg_plan_free(ScgPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgPlan, scg_plan_free)

/* Fills in `rounds` and `encounters` for two or more `entrants`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_plan_schedule(ScgPlan *plan, guint entrants, GError **error);
/* What the owner should know of a scheduled plan, to free with g_free; or NULL. */
char *scg_plan_warning(const ScgPlan *plan, guint entrants);

/* Of a scheduled plan that has topics. `round` counts from 1; `board` and `encounter` from 0. */
const ScgTopic *scg_plan_topic(const ScgPlan *plan, guint entrants, guint round, guint board,
                               guint encounter);
guint64 scg_plan_match_seed(const ScgPlan *plan, guint round, guint board);
