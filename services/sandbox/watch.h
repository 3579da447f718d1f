/* watch.h - memory that notices being written to.
 *
 * A built-in function gets a large graph without reading its table again, which is right only while
 * the table is unchanged. Lua stores into a table's array with no call that could be hooked. So the
 * arrays of a graph's tables lie together in read-only pages, and the first write faults. Reading
 * costs nothing. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct ScgWatch ScgWatch;

/* Handles SIGSEGV. Call it before the process is confined. */
void scg_watches_open(void);

/* Room for `size` bytes of blocks. It lasts until it is dropped and all its blocks are released. */
ScgWatch *scg_watch_new(size_t size);
void scg_watch_drop(ScgWatch *watch);

void *scg_watch_take(ScgWatch *watch, size_t size);
/* Call it once the blocks are filled. */
void scg_watch_start(ScgWatch *watch);
/* Whether a block has been written to since, or released. */
bool scg_watch_has_changed(const ScgWatch *watch);

/* The watch that `address` lies in, or NULL. */
ScgWatch *scg_watch_at(const void *address);
/* Releases one block. Returns the bytes that this frees: those of all blocks, at the last. */
size_t scg_watch_release(ScgWatch *watch);
