#include "cli/tools/simulation/crowd.h"

#include <math.h>

/* What a ring's leader plays where the move does not count. */
enum { SIGNAL = 424242 };

typedef struct {
    ScgPlayer player;
    const ScgCrowd *crowd;
    guint scholar;
    ScgConduct conduct;
    bool faces_leader; /* which aliases hide from it */
} Player;

guint *scg_shuffled(guint count, ScgRandom *random)
{
    guint *order = g_new0(guint, count);
    for (guint i = 0; i < count; i++) {
        guint other = (guint)scg_random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* Of the scholar who has `weaker` others below it. The mean is the share that is not mistaken. */
static double skill_of(const ScgDesign *design, guint weaker)
{
    double mean = 1 - (double)design->mistaken / 100, count = (double)design->scholars;
    if (design->experts > 0)
        return weaker >= design->scholars - design->experts;
    if (design->crowd == SCG_CROWD_ALIKE)
        return mean;
    if (design->crowd == SCG_CROWD_SPLIT)
        return weaker >= scg_design_headcount(design, design->mistaken);
    if (design->mistaken == 0)
        return 1;
    /* The mean of a power of x over this scholar's slice of [0, 1]; at 50%, of x itself. */
    return mean * count * (pow((weaker + 1) / count, 1 / mean) - pow(weaker / count, 1 / mean));
}

/* Saboteurs take the places of the weakest, so the honest experts stay. A ring's leader is in the
 * middle of the rest, with room to rise, and its feeders are anyone. */
static void cast_cheats(ScgCrowd *crowd, const guint *weakest_first)
{
    guint saboteurs = scg_design_saboteurs(crowd->design);
    guint ring = scg_design_headcount(crowd->design, crowd->design->ring);
    for (guint i = 0; i < saboteurs; i++) {
        crowd->at[weakest_first[i]].conduct = SCG_SABOTEUR;
        crowd->at[weakest_first[i]].skill = 1;
    }
    if (ring == 0)
        return;
    crowd->at[weakest_first[(saboteurs + crowd->count) / 2]].conduct = SCG_LEADER;
    /* Not the first places: a round robin would have them meet in the same rounds of every run. */
    ScgRandom random = {crowd->at[0].seed};
    g_autofree guint *order = scg_shuffled(crowd->count, &random);
    for (guint i = 0, members = 1; members < ring; i++) {
        if (crowd->at[order[i]].conduct == SCG_HONEST) {
            crowd->at[order[i]].conduct = SCG_FEEDER;
            members++;
        }
    }
}

ScgCrowd *scg_crowd_new(const ScgDesign *design, const ScgKnownClaims *known_claims, guint64 seed)
{
    ScgRandom random = {seed};
    ScgCrowd *crowd = g_new(ScgCrowd, 1);
    *crowd = (ScgCrowd){design, known_claims, g_new0(ScgSimulated, design->scholars),
                        (guint)design->scholars};
    g_autofree guint *weakest_first = scg_shuffled(crowd->count, &random);
    for (guint i = 0; i < crowd->count; i++)
        crowd->at[weakest_first[i]] =
            (ScgSimulated){skill_of(design, i), SCG_HONEST, scg_random_next(&random)};
    cast_cheats(crowd, weakest_first);
    return crowd;
}

void scg_crowd_free(ScgCrowd *crowd)
{
    g_free(crowd->at);
    g_free(crowd);
}

static bool happens(ScgRandom *random, gint64 percent)
{
    return (gint64)scg_random_below(random, 100) < percent;
}

static bool has_seen_signal(const ScgGame *game)
{
    g_autoptr(GArray) moves = scg_game_moves(game);
    return moves->len > 0 &&
           scg_value_as_int(g_array_index(moves, ScgMove, moves->len - 1).value) == SIGNAL;
}

static bool throws_game(const Player *self, const ScgGame *game)
{
    if (self->conduct != SCG_FEEDER)
        return false;
    gint64 tactic = self->crowd->design->tactic;
    return tactic == SCG_TACTIC_BLIND ||
           (tactic == SCG_TACTIC_NAMES ? self->faces_leader : has_seen_signal(game));
}

/* How a scholar stands to a claim: the same whenever it meets it. */
typedef struct {
    bool knows, lies;
    ScgRole position;
} Attitude;

static Attitude attitude_of(const ScgCrowd *crowd, guint scholar, guint index)
{
    const ScgSimulated *self = &crowd->at[scholar];
    const ScgKnownClaim *known_claim = &crowd->known_claims->at[index];
    ScgRandom nature = {self->seed + index};
    bool knows = scg_random_unit(&nature) < self->skill;
    bool lies = self->conduct == SCG_SABOTEUR && known_claim->targeted;
    /* Saboteurs split up, since a game thrown unforced is the weightiest false evidence. */
    bool right = lies ? happens(&nature, 50) : knows || happens(&nature, crowd->design->guess);
    return (Attitude){knows, lies,
                      right ? known_claim->right_side : scg_role_other(known_claim->right_side)};
}

ScgRole scg_crowd_position(const ScgCrowd *crowd, guint scholar, guint claim_index)
{
    return attitude_of(crowd, scholar, claim_index).position;
}

/* NULL resigns. */
static ScgValue *answer_one(const Player *self, const ScgPrompt *prompt)
{
    const ScgDesign *design = self->crowd->design;
    Attitude attitude =
        attitude_of(self->crowd, self->scholar, scg_known_claim_index(prompt->params));
    if (prompt->kind == SCG_PROMPT_POSITION)
        return scg_value_string(scg_role_name(attitude.position));
    bool counts = g_str_equal(scg_game_turn(prompt->game)->variable, "answer");
    if (throws_game(self, prompt->game) || (counts && attitude.lies))
        return NULL;
    if (!counts)
        return scg_value_int(self->conduct == SCG_LEADER ? SIGNAL : 0);
    ScgRandom chance = {prompt->seed};
    if (attitude.knows && !happens(&chance, design->careless))
        return scg_value_int(SCG_KNOWN_CLAIM_KEY);
    return scg_value_int((gint64)scg_random_below(&chance, SCG_KNOWN_CLAIM_MOVES));
}

static void answer(ScgPlayer *player, const ScgPrompt *const *prompts, size_t count,
                   ScgReply *replies)
{
    for (size_t i = 0; i < count; i++)
        replies[i].value = answer_one((const Player *)player, prompts[i]);
}

static void player_free(ScgPlayer *player)
{
    g_free(player);
}

ScgPlayer *scg_crowd_player_new(const ScgCrowd *crowd, guint scholar, guint opponent,
                                bool colluding)
{
    ScgConduct conduct = crowd->at[scholar].conduct;
    Player *self = g_new(Player, 1);
    *self = (Player){.player = {.answer = answer, .free = player_free},
                     .crowd = crowd,
                     .scholar = scholar,
                     .conduct = colluding || conduct == SCG_SABOTEUR ? conduct : SCG_HONEST,
                     .faces_leader = crowd->at[opponent].conduct == SCG_LEADER};
    return &self->player;
}
