/* status_words.h - a claim's status and what it rests on, in words. Only a proof "is" true.
 *
 * `held` is any object of the API that has `status` and `grounds`. Free the result with g_free. */
#pragma once
#include "base/json.h"

/* "proved true", "settled false among 30 scholars (2 absent)", "believed true", "disputed"; where
 * the winning side only saw the other fail, with ": no scholar found a witness; 4 tried". */
char *scg_status_words(const json_t *held);
/* Of a status or a game that has `on_word_of`: "on the word of the outside referee room-12". NULL
 * for any other. */
char *scg_outside_words(const json_t *object);
