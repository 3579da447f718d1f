/* transcript.h - a bounded log of a program's output. Its end is kept as well as its start, since a
 * traceback comes last. */
#pragma once
#include <glib.h>

typedef struct ScgTranscript ScgTranscript;

ScgTranscript *scg_transcript_new(void);
void scg_transcript_free(ScgTranscript *transcript);

void scg_transcript_add(ScgTranscript *transcript, const char *bytes, size_t size);
/* Adds a line of ours. */
void scg_transcript_note(ScgTranscript *transcript, const char *text);
/* Empties it into text that is fit to store and to show. Free that with g_free. */
char *scg_transcript_take(ScgTranscript *transcript);
