/* flow.c - what follows from the graph of places: who may still move, and where secrets go. */
#include "lang/problem.h"
#include "lang/program.h"

static bool swaps(const Place *place)
{
    return place->kind == PLACE_SWAP || place->kind == PLACE_PREMISE;
}

static bool is_secret(const Place *place)
{
    return place->kind == PLACE_CHOOSE && place->node->secret;
}

/* Returns whether `place` learnt anything from its successor. */
static bool look_ahead(Place *place, const Place *next, bool swapped)
{
    if (next == NULL)
        return false;
    bool changed = next->secrets_ahead && !place->secrets_ahead;
    place->secrets_ahead |= next->secrets_ahead;
    for (ScgRole role = SCG_VERIFIER; role <= SCG_FALSIFIER; role++) {
        bool moves = next->may_move[scg_role_swapped(role, swapped)];
        changed |= moves && !place->may_move[role];
        place->may_move[role] |= moves;
    }
    return changed;
}

/* A place is made after its successors, so only calls need another round. */
static void find_futures(GPtrArray *places)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < places->len; i++) {
            Place *place = places->pdata[i];
            if (place->point != NULL && !place->may_move[place->chooser]) {
                place->may_move[place->chooser] = changed = true;
                place->secrets_ahead |= is_secret(place);
            }
            changed |= look_ahead(place, scg_place_next(place), swaps(place));
            changed |= look_ahead(place, place->other, false);
        }
    }
}

static bool has_moves(const Place *place)
{
    return place->may_move[SCG_VERIFIER] || place->may_move[SCG_FALSIFIER];
}

static void refuse_leak(const Place *place, ScgRole owner, const Node *node, const char *what,
                        GPtrArray *problems)
{
    for (unsigned slot = 0; node != NULL && slot < place->decl->slot_count; slot++)
        if (scg_slots_have(&node->uses, slot) && scg_slots_have(&place->secrets[owner], slot))
            scg_report(problems, place->decl->file, node->at,
                       "this %s would give away the secret in \"%s\"; test it after the last move",
                       what, place->decl->variables[slot]->name);
}

static void check_leaks(const Place *place, ScgRole owner, GPtrArray *problems)
{
    if (place->kind == PLACE_IF && has_moves(place))
        refuse_leak(place, owner, place->node, "condition", problems);
    /* A player may build on its own secret, in secret. */
    if (place->kind == PLACE_CHOOSE && !(is_secret(place) && place->chooser == owner)) {
        refuse_leak(place, owner, place->node->kids[BINDER_DOMAIN], "domain", problems);
        refuse_leak(place, owner, place->node->kids[BINDER_GUARD], "guard", problems);
    }
}

static SlotSet secrets_after(const Place *place, ScgRole owner)
{
    const Node *node = place->node;
    SlotSet secrets = place->secrets[owner];
    if (place->kind == PLACE_CALL) {
        SlotSet passed = {0};
        for (size_t i = 0; i < node->count; i++)
            if (scg_slots_meet(&node->kids[i]->uses, &secrets))
                scg_slots_add(&passed, node->callee->params[i]->variable->slot);
        return passed;
    }
    if ((is_secret(place) && place->chooser == owner) ||
        (place->kind == PLACE_LET && scg_slots_meet(&node->kids[BINDER_DOMAIN]->uses, &secrets)))
        scg_slots_add(&secrets, node->variable->slot);
    return secrets;
}

static void follow_secrets(GPtrArray *places, GPtrArray *problems)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (guint i = 0; i < places->len; i++)
        if (is_secret(places->pdata[i]))
            g_ptr_array_add(work, places->pdata[i]);
    while (work->len > 0) {
        Place *place = g_ptr_array_steal_index(work, work->len - 1);
        Place *next = scg_place_next(place);
        for (ScgRole owner = SCG_VERIFIER; owner <= SCG_FALSIFIER; owner++) {
            check_leaks(place, owner, problems);
            SlotSet secrets = secrets_after(place, owner);
            if (next != NULL &&
                scg_slots_merge(&next->secrets[scg_role_swapped(owner, swaps(place))], &secrets))
                g_ptr_array_add(work, next);
            if (place->other != NULL && scg_slots_merge(&place->other->secrets[owner], &secrets))
                g_ptr_array_add(work, place->other);
        }
    }
}

void scg_analyse_flow(ScgLab *lab, GPtrArray *problems)
{
    find_futures(lab->places);
    follow_secrets(lab->places, problems);
}

/* Every Visit from `start`, in the order of the text. Where `winner` is not NULL, the walk takes
 * only the ways on which that role meets no opposing move. */
static GArray *walk(Visit start, const ScgRole *winner);

static bool reaches_atom(Visit start, ScgRole winner)
{
    g_autoptr(GArray) visits = walk(start, &winner);
    for (guint i = 0; i < visits->len; i++)
        if (g_array_index(visits, Visit, i).place->kind == PLACE_ATOM)
            return true;
    return false;
}

static GArray *walk(Visit start, const ScgRole *winner)
{
    GArray *visits = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_array_append_val(stack, start);
    while (stack->len > 0) {
        Visit visit = g_array_index(stack, Visit, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        const Place *place = visit.place;
        if (place == NULL || !g_hash_table_add(seen, (char *)place + visit.swapped))
            continue;
        if (winner != NULL && place->point != NULL &&
            scg_role_swapped(place->chooser, visit.swapped) != *winner)
            continue;
        g_array_append_val(visits, visit);
        Visit ways[] = {{place->other, visit.swapped},
                        {scg_place_next(place), visit.swapped != swaps(place)}};
        /* To refute a reduction takes both of its games. */
        if (winner != NULL && place->kind == PLACE_PREMISE) {
            if (!reaches_atom(ways[1], *winner))
                continue;
            if (*winner == SCG_FALSIFIER)
                ways[1].place = NULL;
        }
        g_array_append_vals(stack, ways, 2);
    }
    return visits;
}

GArray *scg_reachable_points(const Place *start)
{
    g_autoptr(GArray) visits = walk((Visit){start, false}, NULL);
    GArray *points = g_array_new(false, false, sizeof(Visit));
    for (guint i = 0; i < visits->len; i++)
        if (g_array_index(visits, Visit, i).place->point != NULL)
            g_array_append_val(points, g_array_index(visits, Visit, i));
    return points;
}

bool scg_can_win_unopposed(const Place *start, ScgRole role)
{
    return reaches_atom((Visit){start, false}, role);
}

bool scg_may_be_indeterminate(const Place *start)
{
    g_autoptr(GArray) points = scg_reachable_points(start);
    for (guint i = 0; i < points->len; i++) {
        const Place *place = g_array_index(points, Visit, i).place;
        if (is_secret(place) && place->next->may_move[scg_role_swapped(place->chooser, true)])
            return true;
    }
    return false;
}
