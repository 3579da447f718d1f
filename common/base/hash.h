/* hash.h - the names of stored things. Both forms are stored and sent, so neither may change. */
#pragma once
#include <stddef.h>

/* A blob's name: BLAKE2b-256 of its bytes, in lower-case hex. */
typedef struct {
    char text[65];
} ScgHash;

ScgHash scg_hash(const void *bytes, size_t size);

/* A claim's identity: BLAKE2b-128 of "LAB\nFAMILY\nPARAMS", in lower-case hex. */
typedef struct {
    char text[33];
} ScgClaimId;

/* `lab` declares the family. `params` is canonical JSON, with large values given by hash. */
ScgClaimId scg_claim_id(const char *lab, const char *family, const char *params);
