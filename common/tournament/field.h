/* field.h - a tournament's entrants as they stand now, and who may meet whom. No I/O. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    gint64 scholar_id;
    char *name;
    gint64 user; /* 0 for the lab's owner, whose entries may meet */
    guint byes;
    bool active; /* neither withdrawn, suspended nor knocked out */
    bool withdrawn;
    bool beaten;
    bool host; /* of a gauntlet */
} ScgMember;

typedef struct {
    ScgMember *members; /* by place */
    guint count;
} ScgPlayingField;

void scg_field_free(ScgPlayingField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgPlayingField, scg_field_free)

/* Of two places: whether both are active, and not entries of one user. */
bool scg_field_may_meet(const ScgPlayingField *field, guint a, guint b);
/* Why no two entrants may meet; NULL if some may. */
const char *scg_field_obstacle(const ScgPlayingField *field);
/* Takes `drawn`, an array of ScgPair. Each pair that may not meet becomes byes for the active. */
GArray *scg_field_keep_allowed(const ScgPlayingField *field, GArray *drawn);
