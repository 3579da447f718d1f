/* hello.h - the limits on what a worker says of itself. */
#pragma once
#include "bus/bus.h"

enum { SCG_MAX_SLOTS = 1024 };

/* Whether `text` is one short line of UTF-8. */
bool scg_bus_is_name(const char *text);

G_GNUC_WARN_UNUSED_RESULT
bool scg_verify_hello(const Scg__Hello *hello, GError **error);
