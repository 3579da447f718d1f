#include "bridge/transcript.h"

#include "base/text.h"

enum { KEPT_BYTES = 8192 }; /* at each end */

struct ScgTranscript {
    GString *text;
    size_t dropped; /* after the first KEPT_BYTES */
};

ScgTranscript *scg_transcript_new(void)
{
    ScgTranscript *transcript = g_new(ScgTranscript, 1);
    *transcript = (ScgTranscript){.text = g_string_new(NULL)};
    return transcript;
}

void scg_transcript_free(ScgTranscript *transcript)
{
    g_string_free(transcript->text, true);
    g_free(transcript);
}

void scg_transcript_add(ScgTranscript *transcript, const char *bytes, size_t size)
{
    g_string_append_len(transcript->text, bytes, (gssize)size);
    size_t excess = transcript->text->len - MIN(transcript->text->len, (size_t)2 * KEPT_BYTES);
    g_string_erase(transcript->text, excess > 0 ? KEPT_BYTES : 0, (gssize)excess);
    transcript->dropped += excess;
}

void scg_transcript_note(ScgTranscript *transcript, const char *text)
{
    const GString *before = transcript->text;
    const char *lead = before->len > 0 && before->str[before->len - 1] != '\n' ? "\n" : "";
    g_autofree char *line = g_strdup_printf("%s[%s]\n", lead, text);
    scg_transcript_add(transcript, line, strlen(line));
}

char *scg_transcript_take(ScgTranscript *transcript)
{
    GString *text = transcript->text;
    if (transcript->dropped > 0) {
        g_autofree char *gap = g_strdup_printf("\n[%zu bytes are left out]\n", transcript->dropped);
        g_string_insert(text, KEPT_BYTES, gap);
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    g_string_truncate(text, 0);
    transcript->dropped = 0;
    return scg_text_inert(valid, true);
}
