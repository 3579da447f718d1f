/* read.h - a value from the bytes of a file, as people have them. No I/O.
 *
 * A file is accepted only if one reading accounts for all of it. docs/labs/files.md has the
 * formats. */
#pragma once
#include "base/json.h"
#include "value/value.h"
#include "value/weight_use.h"

typedef struct {
    size_t max_bytes; /* also of what a gzipped file holds */
    size_t max_edges;
    /* How many nodes or variables a file may have beyond one for each of its bytes. A count is
     * short to write, but what it counts takes memory. */
    size_t max_declared;
    /* How to raise the first two, if the environment's variables do not: then nothing raises the
     * third. */
    const char *advice;
} ScgReadLimits;

#define SCG_READ_DEFAULT_LIMITS \
    ((ScgReadLimits){.max_bytes = 1 << 30, .max_edges = 50000000, .max_declared = 1000000})

typedef struct {
    const char *bytes;
    size_t size;
    const char *name; /* for its extension; or NULL */
    /* What follows the name in "FILE:adjlist" or "FILE:heading:FROM,TO"; or NULL. */
    const char *options;
    ScgWeightUse weights;
    ScgReadLimits limits;
} ScgFile;

typedef struct {
    ScgValue *value;
    /* What the file calls each node of a graph, in node order and ended by NULL. NULL for any other
     * value, and where the names are just the nodes' own numbers. */
    char **names;
    /* What was read, safe to print: "edge list, 26 nodes, 52 edges, no heading". */
    char *summary;
} ScgReading;

/* An error gives the line; the caller adds the file's name. If options would settle the error, it
 * names them, and each is added to the array `choices` (or NULL) as {"format", "title"}. */
ScgReading *scg_read_value(const ScgFile *file, const ScgType *type, json_t *choices,
                           GError **error);
void scg_reading_free(ScgReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgReading, scg_reading_free)

/* How many bytes reading the file may come to: more than its size, if it is gzipped. */
size_t scg_file_most_bytes(const ScgFile *file);

/* The defaults, or what SCG_MAX_FILE_MB, SCG_MAX_EDGES and SCG_MAX_DECLARED say. */
bool scg_read_limits_from_environment(ScgReadLimits *limits, GError **error);
/* Whether a file of `size` bytes may be read. Ask before loading it. */
bool scg_read_allows(const ScgReadLimits *limits, size_t size, GError **error);
