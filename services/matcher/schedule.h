/* schedule.h - what the owner asked of a tournament, and the schedule that follows from it. No I/O.
 */
#pragma once
#include "base/error.h"
#include "base/json.h"
#include "bus/plan.h"

/* What an encounter is about: a family, and the parameters that are not left to the proposer. */
typedef struct {
    char *family;
    char *given;
    bool proposed; /* whether any are left */
} ScgTopic;

/* As plans and matches store it: [family, given, proposed]. */
json_t *scg_topic_json(const char *family, const char *given, bool proposed);
/* An array of those, as one of ScgTopic. */
GArray *scg_topics_parse(const json_t *list, GError **error);

typedef struct {
    ScgFormat format;
    ScgClaimSource claims;
    guint64 seed;
    guint rounds; /* this and `encounters` are 0 where they are left to the schedule */
    guint encounters;
    guint cycles;
    guint cut;         /* how many claims a proposer offers for the other to choose from; or 0 */
    bool binary;       /* the game; otherwise it is the CAG */
    bool proposed;     /* whether any topic is */
    char *only_family; /* of the pending claims; NULL for any */
    GArray *topics;    /* of ScgTopic: the sweep, or the claims to deal */
} ScgSchedule;

/* Reads the JSON that the table `tournament` describes. A plan of pending claims has no topics. */
ScgSchedule *scg_schedule_parse(const char *text, GError **error);
void scg_schedule_add_topic(ScgSchedule *plan, const char *family, const char *given);
void scg_schedule_free(ScgSchedule *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgSchedule, scg_schedule_free)

/* Fills in `rounds` and `encounters` for two or more `entrants`. Open play has no rounds. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_schedule_complete(ScgSchedule *plan, guint entrants, GError **error);
/* An estimate, for showing progress. */
gint64 scg_schedule_match_count(const ScgSchedule *plan, guint entrants);
/* What the owner should know of a completed plan, to free with g_free; or NULL. */
char *scg_schedule_warning(const ScgSchedule *plan, guint entrants);

/* Of a completed plan that has topics. `round` counts from 1; `board` and `encounter` from 0. */
const ScgTopic *scg_schedule_topic(const ScgSchedule *plan, guint entrants, guint round,
                                   guint board, guint encounter);
guint64 scg_schedule_match_seed(const ScgSchedule *plan, guint round, guint board);
