/* sample.h - random legal values, for any lab, from its domains alone.
 *
 * Where a domain has no bound, values are small. Guards are met by trying again, a bounded number
 * of times, so finding nothing does not show that there is nothing. */
#pragma once
#include "base/random.h"
#include "game/game.h"

/* A claim of `family`, as from scg_family_bind, that keeps the fields of `given` (a record, or
 * NULL). SCG_ERROR_NOT_FOUND if none was found; another error if `given` is itself wrong. */
ScgValue *scg_sample_params(const ScgFamily *family, ScgValue *given, ScgRandom *random,
                            const ScgHost *host, GError **error);

/* A legal move at the game's turn, or NULL. The game stays as it is. */
ScgValue *scg_sample_move(ScgGame *game, ScgRandom *random);

/* A member of `domain`, or NULL. What has no bound is about as large as `scale` at most. */
ScgValue *scg_sample_value(const ScgDomain *domain, guint scale, ScgRandom *random);
