/* settling_picture.h - draws who stands on each side of a claim, and who fell to whom. */
#pragma once
#include "cli/client/client.h"

/* scg_say or scg_note. */
typedef void (*ScgLinePrinter)(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Draws the claim's settling or challenge in that tournament; nothing, if it cannot be fetched. */
void scg_draw_settling(ScgClient *client, const char *lab, const char *claim, json_int_t tournament,
                       ScgLinePrinter print);
