#include "base/hash.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

static void digest_to_hex(const void *bytes, size_t size, char *hex, size_t hex_size)
{
    unsigned char digest[crypto_generichash_BYTES];
    size_t digest_size = hex_size / 2;
    crypto_generichash(digest, digest_size, bytes, size, NULL, 0);
    sodium_bin2hex(hex, hex_size, digest, digest_size);
}

ScgHash scg_hash(const void *bytes, size_t size)
{
    ScgHash hash;
    digest_to_hex(bytes, size, hash.text, sizeof hash.text);
    return hash;
}

ScgClaimId scg_claim_id(const char *lab, const char *family, const char *params)
{
    g_autofree char *identity = g_strjoin("\n", lab, family, params, NULL);
    ScgClaimId id;
    digest_to_hex(identity, strlen(identity), id.text, sizeof id.text);
    return id;
}
