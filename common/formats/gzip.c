#include "formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/error.h"

/* Edge lists shrink about 4-fold, and GraphML about 20-fold. */
#define MAX_RATIO 100
#define FREE_BYTES ((size_t)1 << 20)
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(z_stream, inflateEnd)

bool scg_is_gzip(const char *bytes, size_t size)
{
    return size >= 2 && bytes[0] == '\x1f' && bytes[1] == '\x8b';
}

size_t scg_file_most_bytes(const ScgFile *file)
{
    return scg_is_gzip(file->bytes, file->size) ? FREE_BYTES + MAX_RATIO * file->size : file->size;
}

GString *scg_gunzip(const ScgFile *file, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(z_stream) stream = {.next_in = (const Bytef *)file->bytes};
    const Bytef *end = stream.next_in + file->size;
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    while (status == Z_OK) {
        Bytef block[16384];
        stream.avail_in = (uInt)MIN(end - stream.next_in, G_MAXINT);
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        g_string_append_len(out, (char *)block, stream.next_out - block);
        if (!scg_read_allows(&file->limits, out->len, error))
            return NULL;
        if (out->len > scg_file_most_bytes(file))
            return scg_fail_null(error, SCG_ERROR_LIMIT,
                                 "the file unpacks to more than %d times its size; unpack it with "
                                 "gunzip first",
                                 MAX_RATIO);
        /* Files joined end to end are one file. */
        if (status == Z_STREAM_END && stream.next_in < end)
            status = inflateReset(&stream);
    }
    if (status != Z_STREAM_END)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "the gzipped file is cut short or damaged; try it with gunzip");
    return g_steal_pointer(&out);
}
