/* input.h - a file's text, with what its owner has said of it. For this folder only. */
#pragma once
#include "formats/read.h"
#include "formats/text.h"

typedef struct ScgBuilder ScgBuilder;
typedef struct ScgInput ScgInput;

typedef struct {
    const char *names; /* as options and as extensions: "pajek|net" */
    const char *title;
    const char *signature; /* a pattern that shows the format near the top of a file, or NULL */
    bool (*read)(ScgInput *input, ScgBuilder *builder, GError **error); /* NULL if none is read */
} ScgGraphFormat;

/* Ended by one with no names. */
extern const ScgGraphFormat scg_graph_formats[];

typedef enum { SCG_UNSAID, SCG_YES, SCG_NO } ScgSaid;

struct ScgInput {
    const ScgFile *file;
    const char *text;
    const ScgGraphFormat *format; /* NULL while it is not known */
    char **columns;               /* two or three, each a heading or a number; or NULL */
    /* Each is an ScgSaid. */
    int heading, comments, weighted, directed, counts, exact_names;
    int separator;  /* or 0 */
    GString *notes; /* for the summary */
    json_t *choices;
};

/* Fills in what the file's options say. Clear `input` whether or not that succeeds. */
bool scg_input_parse_options(ScgInput *input, GError **error);
void scg_input_clear(ScgInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgInput, scg_input_clear)

/* The format that has this name or extension, or NULL. */
const ScgGraphFormat *scg_graph_format(const char *name);

/* Adds to `error`, which is set, the options that would settle it: "heading no-heading". Returns
 * false. */
bool scg_input_offer(const ScgInput *input, const char *options, GError **error);
/* Refuses `text` as scg_text_refuse does, and offers `options`. */
bool scg_input_ask(const ScgInput *input, size_t line, const char *text, const char *problem,
                   const char *options, GError **error);

/* Refuses a `count` of "nodes" or "variables" that is out of proportion to the file. */
bool scg_input_check_declared(const ScgInput *input, gint64 count, const char *what,
                              GError **error);
/* Refuses a file that has other than the `declared` number of `what`, unless its owner allows it.
 */
bool scg_input_check_count(const ScgInput *input, gint64 declared, gint64 found, const char *what,
                           GError **error);
/* Sets `error` (SCG_ERROR_LIMIT) to say that the file has more than `most` of `what`. */
bool scg_fail_past_limit(const ScgReadLimits *limits, size_t most, const char *what,
                         const char *variable, GError **error);
/* Parses the text, unless it has more parts than the limit of edges allows. */
json_t *scg_input_json(const ScgInput *input, GError **error);
