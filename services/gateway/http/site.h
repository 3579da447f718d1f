/* site.h - the web app's files, from share/scg/web. */
#pragma once
#include "gateway/http/request.h"

/* Answers a request outside the API: with a file of the bundle, or else with the app's one page,
 * which routes by itself. `target` is as it was sent. */
void scg_site_answer(ScgRequest *request, const char *method, const char *target);
