/* matcher.h - the service's loop. README.md tells how its parts fit. */
#pragma once
#include "service/service.h"

bool scg_matcher_serve(ScgService *service, GError **error);
