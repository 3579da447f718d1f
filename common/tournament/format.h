/* format.h - the formats of tournaments, and the ways to deal claims. No I/O.
 *
 * Each is one descriptor in one file: formats/NAME.c defines `scg_format_NAME`, and claims/NAME.c
 * `scg_claims_NAME`. The matcher, the gateway, the command and the web form know them only so. */
#pragma once
#include "base/json.h"
#include "tournament/field.h"
#include "tournament/history.h"
#include "tournament/pairing.h"

typedef struct ScgSchedule ScgSchedule;

/* The most claims that a list may have where all of it is played at once. */
enum { SCG_MAX_ROUNDS = 1000000, SCG_MAX_ENCOUNTERS = 1000, SCG_MAX_LISTED_CLAIMS = 1000 };

typedef struct {
    const char *name, *title, *summary;
    const char *noun; /* for its topics; NULL for "swept values" */
    bool unlisted;    /* only our own routes ask for it */
    bool takes_params;
    bool whole; /* it deals claims with no parameter left to a proposer */
    guint cut;  /* how many claims a proposer offers for the other to choose from */
    bool posed;
    bool scripted;
    /* The ids of the claims to deal, in order; given $1 the tournament and $2 a family or null. */
    const char *list_sql;
    const char *when_none; /* why the tournament ends at once, if that list is empty */
    /* Picks claims for each pair of a round; claims/pick.h has its arguments and its rows. */
    const char *pick_sql;
    bool waits_for_beliefs;
} ScgClaimSource;

/* A round that is being paired. Entrants are numbered by their places. */
typedef struct {
    const ScgSchedule *plan;
    guint number; /* from 1 */
    bool latecomers;
    ScgPlayingField *field;
    ScgHistory *history; /* NULL where none is kept */
} ScgRound;

typedef enum {
    SCG_OPTION_ROUNDS = 1 << 0,
    SCG_OPTION_CYCLES = 1 << 1,
    SCG_OPTION_AGAINST = 1 << 2, /* all meet one avatar, which proposes, and all get one seed */
    SCG_OPTION_ENCOUNTERS = 1 << 3,
    SCG_OPTION_GAME = 1 << 4,
} ScgFormatOption;
#define SCG_MATCH_OPTIONS (SCG_OPTION_ENCOUNTERS | SCG_OPTION_GAME)

/* By the bits of ScgFormatOption, and ended by NULL. */
extern const char *const SCG_FORMAT_OPTIONS[];

/* How the matcher takes a tournament forward. */
typedef enum {
    SCG_COURSE_ROUNDS,    /* a match for each entrant in each round, by `pair` */
    SCG_COURSE_OPEN,      /* whoever is free, for as long as there is something to learn */
    SCG_COURSE_SETTLING,  /* by settling.h */
    SCG_COURSE_CHALLENGE, /* likewise, from the seats that stand */
} ScgCourse;

typedef struct {
    const char *name, *title, *summary;
    bool unlisted; /* only our own routes ask for it */
    ScgCourse course;
    unsigned options;
    const char *ranking; /* of its own standings; NULL for the lab's */
    /* Why it cannot go with those claims, or NULL. Without it, it goes with all. */
    const char *(*refuses)(const ScgClaimSource *claims);

    /* The rest is of SCG_COURSE_ROUNDS. There are two or more `entrants`. */
    guint64 (*rounds)(const ScgSchedule *plan, guint entrants);
    /* An array of ScgPair. Without it, the lab's cim.lua pairs. */
    GArray *(*pair)(const ScgRound *round);
    /* Marks as `beaten` those whom the round before has put out. With it, the entrants are seeded
     * by strength, and nobody enters late. */
    void (*eliminate)(const ScgRound *round);
    bool needs_history;
    bool warns_of_rematches;
    bool has_empty_rounds; /* one without a match does not end the tournament */
    bool catches_up;       /* with latecomers, it goes on for as long as `pair` finds a match */
    const char *when_none; /* why it ends, if a round has no match */
} ScgFormat;

/* In the order of their files' names, and ended by NULL. */
extern const ScgFormat *const SCG_FORMATS[];
extern const ScgClaimSource *const SCG_CLAIM_SOURCES[];

/* A NULL `name` gives the default. Only with `unlisted` are those found too. */
const ScgFormat *scg_format_find(const char *name, bool unlisted, GError **error);
const ScgClaimSource *scg_claim_source_find(const char *name, bool unlisted, GError **error);
/* The listed names, as in "a, b (default), c". Free them with g_free. */
char *scg_format_names(void);
char *scg_claim_source_names(void);

/* Why the two cannot go together, or NULL. */
const char *scg_format_refuses(const ScgFormat *format, const ScgClaimSource *claims);
bool scg_format_settles(const ScgFormat *format);
bool scg_format_is_scripted(const ScgFormat *format);
/* Whether it gives each pair claims of its own. */
bool scg_claims_go_by_pair(const ScgClaimSource *claims);

/* The listed ones, as `GET /formats` gives them. */
json_t *scg_formats_json(void);
