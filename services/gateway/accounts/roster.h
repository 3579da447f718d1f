/* roster.h - takes in a list of people, all or nothing. */
#pragma once
#include "gateway/http/request.h"

/* `people` is [{"name", "full_name", "email"}], each with at least one of those. Each is found or
 * given an account, and with a `lab_id` other than 0 becomes a member, or is invited to it. With
 * `invite_again`, those whom the caller invited and who have not yet come get a new code. Returns
 * [{"name", "full_name", "email", "created", "invitation", "must_accept"}], in the same order. */
json_t *scg_import_roster(const ScgRequest *request, const json_t *people, gint64 lab_id,
                          bool invite_again, GError **error);
