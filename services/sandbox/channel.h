/* channel.h - the child's end of the socket. The process exits when the parent's end closes. */
#pragma once
#include "sandbox/wire.h"

typedef struct ScgChannel ScgChannel;

ScgChannel *scg_channel_new(void);

/* Waits for a request, and gives its body. `slots` is as for scg_wire_read. */
ScgValue *scg_channel_receive(ScgChannel *channel, ScgValue *const *slots, ScgFrameType *type);

void scg_channel_send(ScgChannel *channel, ScgFrameType type, const char *bytes, size_t size);
void scg_channel_send_value(ScgChannel *channel, ScgValue *value);
void scg_channel_send_error(ScgChannel *channel, const GError *error);
