/* claim_words.h - stored claims in words: "MinBasisSize(g = web.txt [9 nodes, 14 edges], n = 2)".
 */
#pragma once
#include "cli/client/client.h"

/* It fetches the names of a lab's values, and each large value, once. */
typedef struct ScgClaimWords ScgClaimWords;

/* `client` outlives it. */
ScgClaimWords *scg_claim_words_new(ScgClient *client);
void scg_claim_words_free(ScgClaimWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgClaimWords, scg_claim_words_free)

/* `claim` is a CLAIM of `lab`, or null. A value that cannot be fetched goes by its hash. Free the
 * result with g_free. */
char *scg_claim_in_words(ScgClaimWords *words, const char *lab, const json_t *claim);
