/* claims.h - what the routes about claims share. */
#pragma once
#include "gateway/labs.h"

/* The whole id of the claim whose id starts with the parameter `claim`, if the caller may see it.
 * It also fills in `lab`. Free it with g_free. */
char *scg_request_claim(const ScgRequest *request, ScgStoredLab *lab, GError **error);

/* A ScgRowWriter. A row is the cursor, an object's other members as JSON, the claim's id, family
 * and parameters, and perhaps the record that implies it. */
bool scg_write_about_claim(GString *out, const PGresult *rows, int row);
/* Replies with the first such row. */
bool scg_reply_about_claim(ScgRequest *request, const PGresult *rows);
