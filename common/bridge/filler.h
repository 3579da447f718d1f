/* filler.h - puts large values into prompts, in place of {"$value": HASH}, fetching each once. */
#pragma once
#include <glib.h>

typedef struct ScgFiller ScgFiller;

/* Gives a value's JSON on one line, to free with g_free. */
typedef char *(*ScgValueFetcher)(void *data, const char *hash, GError **error);

ScgFiller *scg_filler_new(ScgValueFetcher fetch, void *data);
void scg_filler_free(ScgFiller *filler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgFiller, scg_filler_free)

/* `json` has no spaces between its tokens. Free the result with g_free. */
char *scg_filler_fill(ScgFiller *filler, const char *json, GError **error);
