/* settling.h - settles one claim by elimination, or plays a challenge to its verdict. No I/O.
 *
 * docs/playing/settling.md has the rules. They rest on one fact: only losses remove a seat, so the
 * side of a scholar who never loses is never left empty.
 *
 * The caller adds the seats, and then repeats scg_settling_pair, scg_settling_record for each game,
 * and scg_settling_end_round, until no pair is left. Entrants are the caller's own numbers. */
#pragma once
#include "tournament/pairing.h"

/* With fewer who gave a position, only a proof decides a claim. */
enum { SCG_SETTLING_QUORUM = 3 };

typedef struct ScgSettling ScgSettling;

typedef enum {
    SCG_SETTLING_PLAIN,
    SCG_SETTLING_RANKED, /* plays on until all who chose the winning side have been tested */
    SCG_SETTLING_CHALLENGE,
} ScgSettlingKind;

typedef enum {
    SCG_SEAT_STANDING,
    SCG_SEAT_WAITING, /* a defender who stands, and has not been called to meet the challenger */
    SCG_SEAT_OUT,
    SCG_SEAT_ABSENT,
} ScgSeatState;

typedef struct {
    guint entrant;
    gint64 user;   /* entries of one user cannot test each other; 0 shares with nobody */
    bool person;   /* plays one game a round */
    bool verifier; /* its side */
    bool chosen;   /* that side is the scholar's position; in a challenge, it is the challenger */
    bool tested;   /* it has won against another user's entry */
    bool gone;     /* its scholar has left, so it tests nobody even if it is out */
    ScgSeatState state;
    guint wins, losses;
    guint left_in; /* the round after which it was out or absent */
    guint lost_to; /* the entrant who dealt its last loss, if it has any */
    guint turn;    /* from 1, the order in which waiting defenders are called; 0 for never */
} ScgSettlingSeat;

typedef enum {
    SCG_SETTLING_WON,
    SCG_SETTLING_PROOF,
    SCG_SETTLING_FORFEIT,
    SCG_SETTLING_VOID,
} ScgSettlingEnding;

/* Of a stored game's `ended` and `proof`. */
ScgSettlingEnding scg_settling_ending(const char *ended, bool proof);

typedef struct {
    guint verifier, falsifier; /* entrants */
    ScgSettlingEnding ended;
    bool verifier_won;
} ScgSettlingGame;

typedef enum {
    SCG_VERDICT_PROVED,
    SCG_VERDICT_SETTLED,
    SCG_VERDICT_UNSETTLED,
    SCG_VERDICT_UPHELD, /* a challenge has failed */
} ScgVerdictKind;

typedef struct {
    ScgVerdictKind kind;
    bool truth;         /* if it is proved or settled */
    const char *reason; /* otherwise; static */
    guint scholars;     /* who gave a position; in a challenge, who were called to play */
    guint absent;
} ScgVerdict;

/* By their enums, as PostgreSQL and the API spell them; ended by NULL. */
extern const char *const SCG_SEAT_STATES[];
extern const char *const SCG_VERDICT_KINDS[];

ScgSettling *scg_settling_new(ScgSettlingKind kind);
void scg_settling_free(ScgSettling *settling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgSettling, scg_settling_free)

/* Seats an entrant, given as the seat that it chose: a person there alone, and an avatar on the
 * other side too. */
void scg_settling_enter(ScgSettling *settling, ScgSettlingSeat chosen);
/* Adds one seat as it is: one of a challenge, or one that was stored between rounds. An entrant has
 * at most one on each side. */
void scg_settling_add_seat(ScgSettling *settling, ScgSettlingSeat seat);
/* A proof, and the void games, are all that must be told again to seats that were stored. */
void scg_settling_prove(ScgSettling *settling, bool truth);
/* Has a defender meet the challenger among the first, whatever its turn. */
void scg_settling_step_in(ScgSettling *settling, guint entrant, bool verifier);

/* An array of ScgPair, the verifier first; empty once it is over. The pairs follow from the seats,
 * `seed` and `round`, so claims with the same seats get the same pairs. */
GArray *scg_settling_pair(ScgSettling *settling, guint64 seed, guint round);
/* Returns false, and changes nothing, if the game's seats are not in this settling. */
bool scg_settling_record(ScgSettling *settling, const ScgSettlingGame *game);
/* The entrant is absent from the end of this round on. */
void scg_settling_leave(ScgSettling *settling, guint entrant);
void scg_settling_end_round(ScgSettling *settling, guint round);

/* Of a settling that is over. */
ScgVerdict scg_settling_verdict(const ScgSettling *settling);
/* Whether a game has proved the claim; if so, gives its `truth`. */
bool scg_settling_is_proved(const ScgSettling *settling, bool *truth);
/* Whether a challenger stands, and has put out as many defenders as are called at first. */
bool scg_settling_disputes(const ScgSettling *settling);
/* Whether the seat's scholar passes, in the ranking by verdicts, where the claim has this truth. */
bool scg_settling_seat_passes(const ScgSettlingSeat *seat, bool truth);

/* In the order in which they were added. */
guint scg_settling_seat_count(const ScgSettling *settling);
const ScgSettlingSeat *scg_settling_seat_at(const ScgSettling *settling, guint index);
