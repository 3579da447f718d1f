/* wire.h - values and frames as bytes, between a service and its children. */
#pragma once
#include "sandbox/protocol.h"
#include "value/value.h"

/* Gives the slot in which the other end holds `value`, or -1 to have it written out. */
typedef int (*ScgSlotFinder)(void *data, ScgValue *value);

/* `find` (or NULL) is asked about each part of `value` that weighs SCG_SHARED_WEIGHT or more. */
void scg_wire_write(GString *out, ScgValue *value, ScgSlotFinder find, void *data);

/* Reads what the parent wrote. `slots` has SCG_SHARED_SLOTS members. NULL if it is malformed. */
ScgValue *scg_wire_read(const char *bytes, size_t size, ScgValue *const *slots);
/* Reads what a child wrote, which may be anything. NULL unless it is one plain value within the
 * limits on answers. */
ScgValue *scg_wire_read_untrusted(const char *bytes, size_t size);

/* Appends a header. Append the contents, then pass the result to scg_frame_end. */
size_t scg_frame_begin(GString *out, ScgFrameType type);
void scg_frame_end(GString *out, size_t begin);
/* Fills in the type and size of the frame at `bytes` (0 before its header is there), and tells
 * whether all of it has come. */
bool scg_frame_peek(const char *bytes, size_t size, ScgFrame *frame);
