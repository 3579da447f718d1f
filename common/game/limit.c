#include "game/limit.h"

#include "base/error.h"
#include "value/size.h"

/* Far above any value, and far from an overflow. */
#define UNLIMITED ((gint64)1 << 48)

/* `shown` are parameters that the player did not choose, or NULL. */
static gint64 room_beside(const ScgFamily *family, const ScgValue *shown)
{
    gint64 room = scg_lab_settings(scg_family_lab(family))->max_size;
    for (size_t i = 0; shown != NULL && i < scg_value_count(shown); i++)
        room += 2 * scg_value_size(scg_value_at(shown, i), NULL, UNLIMITED);
    return room;
}

static bool refuse(const char *what, gint64 room, GError **error)
{
    return scg_fail(error, SCG_ERROR_INVALID,
                    "%s too large: the limit is %" G_GINT64_FORMAT
                    " numbers, nodes, edges and other parts, by the lab's max_size",
                    what, room);
}

bool scg_limit_check_claim(const ScgFamily *family, const ScgValue *params, const ScgValue *given,
                           GError **error)
{
    gint64 room = room_beside(family, given);
    gint64 size = 0;
    for (size_t i = 0; i < scg_value_count(params) && size <= room; i++)
        size += scg_value_size(scg_value_at(params, i),
                               scg_family_param_find(family, scg_value_field_name(params, i), NULL),
                               room - size);
    return size <= room || refuse("the claim is", room, error);
}

bool scg_limit_move(ScgGame *game, const ScgFamily *family, const ScgValue *params,
                    ScgMoveSizes *sizes, ScgValue *move, GError **error)
{
    ScgTurn turn = *scg_game_turn(game);
    gint64 before = sizes->all[turn.mover];
    /* Few moves need the room that the claim adds, and a claim may take long to measure. */
    gint64 room = room_beside(family, NULL);
    gint64 size = scg_value_size(move, turn.type, room - before);
    if (before + size > room) {
        room = room_beside(family, params) + sizes->open[scg_role_other(turn.mover)];
        size = scg_value_size(move, turn.type, room - before);
    }
    if (before + size > room)
        return refuse(before > 0 ? "this side's moves together are" : "the move is", room, error);
    if (!scg_game_move(game, move, error))
        return false;
    sizes->all[turn.mover] += size;
    sizes->open[turn.mover] += turn.secret ? 0 : size;
    return true;
}
