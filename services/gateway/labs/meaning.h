/* meaning.h - tells whether two versions of a lab judge every game alike. No I/O. */
#pragma once
#include "base/hash.h"
#include "lang/source.h"

/* A hash of lab.scg without its comments and spacing, of model.lua, and of `imported`: the meanings
 * of the lab's imports. The lab compiles. The hash is stored, so its form may never change. */
ScgHash scg_meaning(const ScgSource *source, const char *imported);
