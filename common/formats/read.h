/* read.h - a value from the bytes of a file, as people have them. No I/O. docs/files.md has the
 * formats. */
#pragma once
#include "value/value.h"

/* A field left 0 has its default. Past a limit, the error names the variable that raises it. */
typedef struct {
    size_t max_bytes; /* SCG_MAX_FILE_MB */
    size_t max_edges; /* SCG_MAX_EDGES */
    /* SCG_MAX_DECLARED: how many nodes or variables a file may have beyond one for each of its
     * bytes. A count is short to write, but what it counts takes memory. */
    size_t max_declared;
} ScgReadLimits;

#define SCG_READ_DEFAULT_MAX_BYTES ((size_t)1024 * 1024 * 1024)
#define SCG_READ_DEFAULT_MAX_EDGES ((size_t)50 * 1000 * 1000)
#define SCG_READ_DEFAULT_MAX_DECLARED ((size_t)100 * 1000)

typedef struct {
    ScgValue *value;
    /* What the file calls each node of a graph, in node order and ended by NULL. NULL for any other
     * value, and where the names are just the nodes' own numbers. */
    char **names;
    /* What was read, safe to print: "edge list, 26 nodes, 52 edges, no heading". */
    char *summary;
} ScgReading;

/* A graph, digraph or dag is an edge list, CSV, Matrix Market, Pajek, Gset or JSON; a cnf or qbf is
 * DIMACS, QDIMACS or JSON; a string or algo is the text itself; anything else is JSON. `columns` is
 * NULL or "FROM,TO[,WEIGHT]", each a heading or a number from 1. `limits` may be NULL. An error
 * gives the line; the caller adds the file's name. */
ScgReading *scg_read_value(const char *bytes, size_t size, const ScgType *type, const char *columns,
                           const ScgReadLimits *limits, GError **error);
void scg_reading_free(ScgReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgReading, scg_reading_free)

/* Fills `limits` from the variables named above, or with the defaults. */
bool scg_read_limits_from_environment(ScgReadLimits *limits, GError **error);
/* Whether a file of `size` bytes may be read. Ask before loading it. */
bool scg_read_allows(const ScgReadLimits *limits, size_t size, GError **error);
