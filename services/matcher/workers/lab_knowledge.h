/* lab_knowledge.h - what a lab already knows, for its scholars' prompts: records and conflicts. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

/* Reference-counted, and never changed. */
typedef struct ScgLabKnowledge ScgLabKnowledge;

ScgLabKnowledge *scg_lab_knowledge_load(ScgDb *db, gint64 lab_id, GError **error);
ScgLabKnowledge *scg_lab_knowledge_ref(ScgLabKnowledge *knowledge);
void scg_lab_knowledge_unref(ScgLabKnowledge *knowledge);

/* Lends `task`, which has its encounters, the records and the hints for its first one's family. */
void scg_lab_knowledge_lend(const ScgLabKnowledge *knowledge, Scg__MatchTask *task);
