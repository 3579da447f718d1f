/* field.h - a tournament's entrants as they stand now, and who may join them. */
#pragma once
#include "matcher/tournament.h"

typedef struct {
    gint64 scholar_id;
    char *name;
    gint64 user; /* 0 for the lab's owner, whose entries may meet */
    guint byes;
    bool active; /* neither withdrawn, suspended nor knocked out */
    bool beaten;
    bool host; /* of a gauntlet */
} ScgMember;

typedef struct {
    ScgMember *members; /* by place */
    guint count;
} ScgField;

/* Enters the scholars who are eligible and not yet entered, and gives their `count`. Their places
 * come from the names and the seed alone, so another deployment draws the same; but a knockout is
 * seeded by strength. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_field_admit(ScgDb *db, gint64 tournament_id, guint *count, GError **error);

ScgField *scg_field_load(ScgDb *db, gint64 tournament_id, GError **error);
void scg_field_free(ScgField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgField, scg_field_free)

/* Of two places: whether both are active, and not entries of one user. */
bool scg_field_may_meet(const ScgField *field, guint a, guint b);
/* Why no two entrants may meet; NULL if some may. */
const char *scg_field_obstacle(const ScgField *field);
