#include "gateway/http/stream.h"

#include <microhttpd.h>

enum { BLOCK_BYTES = 2048, MAX_UNSENT_BYTES = 65536 };

struct ScgStream {
    struct MHD_Connection *connection;
    GString *unsent;
    bool suspended;
    GDestroyNotify on_close; /* NULL once the stream has ended */
    void *data;
};

ScgStream *scg_reply_stream(ScgRequest *request, const char *content_type, GDestroyNotify on_close,
                            void *data)
{
    ScgStream *stream = g_new(ScgStream, 1);
    *stream = (ScgStream){.unsent = g_string_new(NULL), .on_close = on_close, .data = data};
    scg_reply_body(request, MHD_HTTP_OK, content_type, NULL);
    request->response.stream = stream;
    return stream;
}

static void resume(ScgStream *stream)
{
    if (stream->suspended)
        MHD_resume_connection(stream->connection);
    stream->suspended = false;
}

void scg_stream_end(ScgStream *stream)
{
    GDestroyNotify on_close = stream->on_close;
    stream->on_close = NULL;
    resume(stream);
    if (on_close != NULL)
        on_close(stream->data);
}

void scg_stream_write(ScgStream *stream, const char *text)
{
    if (stream->unsent->len > MAX_UNSENT_BYTES) {
        scg_stream_end(stream);
        return;
    }
    g_string_append(stream->unsent, text);
    resume(stream);
}

static ssize_t read_unsent(void *data, uint64_t position G_GNUC_UNUSED, char *buffer, size_t room)
{
    ScgStream *stream = data;
    if (stream->on_close == NULL)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, stream->unsent->len);
    memcpy(buffer, stream->unsent->str, size);
    g_string_erase(stream->unsent, 0, (gssize)size);
    if (size == 0 && !stream->suspended) {
        stream->suspended = true;
        MHD_suspend_connection(stream->connection);
    }
    return (ssize_t)size;
}

static void stream_free(void *data)
{
    ScgStream *stream = data;
    scg_stream_end(stream);
    g_string_free(stream->unsent, true);
    g_free(stream);
}

struct MHD_Response *scg_stream_response(ScgStream *stream, struct MHD_Connection *connection)
{
    stream->connection = connection;
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_unsent, stream,
                                             stream_free);
}
