/* readers.h - answers the routes that may read much, each on a thread with a connection of its own,
 * so that the loop goes on serving play. */
#pragma once
#include "gateway/threads.h"

ScgReaders *scg_readers_new(const char *database_url);
void scg_readers_free(ScgReaders *readers);
/* For the loop to poll and run. */
ScgThreads *scg_readers_threads(const ScgReaders *readers);

/* Suspends the request until its route's handler has run. */
bool scg_readers_answer(ScgRequest *request, GError **error);
