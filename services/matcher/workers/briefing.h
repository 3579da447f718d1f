/* briefing.h - what a lab already knows, for its scholars' prompts: records and conflicts. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

/* Counted, and never changed. */
typedef struct ScgBriefing ScgBriefing;

ScgBriefing *scg_briefing_load(ScgDb *db, gint64 lab_id, GError **error);
ScgBriefing *scg_briefing_ref(ScgBriefing *briefing);
void scg_briefing_unref(ScgBriefing *briefing);

/* Lends `task`, which has its encounters, the records and the hints for its first one's family. */
void scg_briefing_lend(const ScgBriefing *briefing, Scg__MatchTask *task);
