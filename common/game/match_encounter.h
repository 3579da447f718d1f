/* match_encounter.h - one encounter of a match. Only match*.c include this. */
#pragma once
#include "game/match.h"

/* An encounter has at most one prompt open in each lane: one lane for each seat's proposal and
 * position, and one for each game. A prompt's id names its encounter, its lane and its step in the
 * lane, so it does not depend on the order in which answers came. */
enum { SCG_ENCOUNTER_GAMES = 2, SCG_LANES = SCG_SEATS + SCG_ENCOUNTER_GAMES };

typedef enum {
    SCG_STAGE_PROPOSAL,
    SCG_STAGE_CLAIMED, /* waits for the held positions */
    SCG_STAGE_POSITIONS,
    SCG_STAGE_GAMES,
    SCG_STAGE_OVER,
} ScgStage;

/* What a match's encounters share. */
typedef struct {
    guint64 seed;
    size_t encounter_count;
    gint64 time_ms[SCG_SEATS];
    const ScgHost *host;
    GStringChunk *reasons;
    GHashTable *words; /* a string value for each constant text that prompts repeat, by address */
} ScgMatchCommon;

/* What a seat says about a claim. */
typedef struct {
    bool taken;
    ScgRole role;
} ScgPosition;

typedef struct {
    ScgMatchCommon *common;
    size_t index;
    ScgStage stage;
    const ScgFamily *family;
    ScgValue *params; /* the owner's, and after the proposal all */
    bool claimed;     /* `params` are a claim */
    int proposer;
    ScgPosition positions[SCG_SEATS];
    const char *forfeits[SCG_SEATS]; /* why the seat gave no position */
    const char *void_reason;
    ScgPrompt prompts[SCG_LANES]; /* open where `record` is set */
    ScgMatchGame games[SCG_ENCOUNTER_GAMES];
    GPtrArray *histories[SCG_ENCOUNTER_GAMES]; /* a record for each move, secrets included */
    size_t game_count;
} ScgEncounter;

/* `common`, `index` and `family` are set, and the rest is zero. `given` are bound. */
void scg_encounter_begin(ScgEncounter *encounter, ScgValue *given, int proposer);
void scg_encounter_ask_positions(ScgEncounter *encounter, const ScgPosition held[SCG_SEATS]);
/* The lane's prompt is open. See scg_match_answer and scg_match_fail. */
bool scg_encounter_answer(ScgEncounter *encounter, size_t lane, ScgValue *answer, GError **error);
void scg_encounter_fail(ScgEncounter *encounter, size_t lane, ScgEnding ending, const char *reason);
void scg_encounter_void(ScgEncounter *encounter, const char *reason);
void scg_encounter_clear(ScgEncounter *encounter);

/* In match_prompt.c. Each opens a prompt: a proposal or position, or the next move of a game. */
void scg_encounter_prompt_seat(ScgEncounter *encounter, int seat, ScgPromptKind kind);
void scg_encounter_prompt_move(ScgEncounter *encounter, size_t game_index);
