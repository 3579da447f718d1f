#include "gateway/labs/values.h"

#include "gateway/http/body.h"
#include "store/blob.h"

/* Parsing takes about 100 bytes for each. An edge has three. */
enum { PARTS_PER_UPLOAD_MB = 125000 };

GMutexLocker *scg_wait_to_read(size_t bytes)
{
    enum { LONG_BYTES = 8 << 20 };
    static GMutex reading;
    return bytes > LONG_BYTES ? g_mutex_locker_new(&reading) : NULL;
}

ScgValue *scg_read_uploaded_value(const ScgRequest *request, const char *text, const ScgType *type,
                                  GError **error)
{
    size_t upload_mb = (size_t)scg_service_config(request->gateway->service)->max_upload_mb;
    if (!scg_check_json_size(text, upload_mb * PARTS_PER_UPLOAD_MB, error))
        return NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = scg_wait_to_read(strlen(text));
    return scg_value_parse(text, strlen(text), type, error);
}

bool scg_store_large_values(const ScgRequest *request, GHashTable *large, GError **error)
{
    GHashTableIter values;
    g_hash_table_iter_init(&values, large);
    for (void *value; g_hash_table_iter_next(&values, NULL, &value);) {
        g_autofree char *text = scg_value_text(value);
        ScgHash hash;
        if (!scg_blob_put_for(request->db, request->caller.account, text, &hash, error))
            return false;
    }
    return true;
}
