/* formats.h - pairs a round by the built-in formats that go in rounds. */
#pragma once
#include "matcher/draw.h"

/* Sets the draw's pairs. A round robin that has `latecomers` pairs those who have yet to meet. */
void scg_format_pair(ScgDraw *draw, bool latecomers);

/* Of a knockout: puts out those who lost the round before the draw's, here and in PostgreSQL. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_format_knock_out(ScgDraw *draw, GError **error);
