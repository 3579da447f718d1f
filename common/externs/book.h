/* book.h - what workers have answered to the calls of `extern … from`. No I/O of its own.
 *
 * A worker need not answer one call alike twice, so a book asks once and then repeats the answer.
 * Games keep pages of it, so the text of a page may not change. It is a JSON array of
 *   {"offer", "name", "args": HASH, "value": VALUE}   or   {…, "error": TEXT}
 * where HASH is that of the arguments' list, written with each large one as its reference. */
#pragma once
#include "lang/lab.h"

typedef struct {
    const char *offer;
    const char *name;
    ScgValue *arguments; /* a list */
    gint64 time_ms;
} ScgCall;

/* Returns a plain value. SCG_ERROR_CRASHED is the function's own error, and is remembered like a
 * value. Any other must be SCG_ERROR_UNAVAILABLE, for which no scholar is blamed. */
typedef ScgValue *(*ScgCaller)(void *data, const ScgCall *call, GError **error);

typedef struct ScgCallBook ScgCallBook;

/* `local` (borrowed, or NULL) runs model.lua and algos. With no `caller`, a call that is not in the
 * book fails. */
ScgCallBook *scg_call_book_new(const ScgHost *local, ScgCaller caller, void *data);
void scg_call_book_free(ScgCallBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgCallBook, scg_call_book_free)

/* It lives as long as the book. */
const ScgHost *scg_call_book_host(ScgCallBook *book);

/* Replaces all answers with those of a page. An empty text has none. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_call_book_load(ScgCallBook *book, const char *page, size_t size, GError **error);

/* The answers that were used since the last page was taken, in the order of first use; "" if there
 * are none. Free it with g_free. */
char *scg_call_book_take_page(ScgCallBook *book);
