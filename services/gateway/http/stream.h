/* stream.h - a response body that is written piece by piece, for as long as the client stays. */
#pragma once
#include "gateway/http/request.h"

struct MHD_Connection;

/* For a handler: makes the response a stream. The server owns it, and calls `on_close` once, when
 * the client has left or the stream has been ended; it must not be used after that. */
ScgStream *scg_reply_stream(ScgRequest *request, const char *content_type, GDestroyNotify on_close,
                            void *data);
/* Ends the stream instead, if the client has fallen far behind. */
void scg_stream_write(ScgStream *stream, const char *text);
void scg_stream_end(ScgStream *stream);

/* For the server. The response owns the stream. */
struct MHD_Response *scg_stream_response(ScgStream *stream, struct MHD_Connection *connection);
