/* tray.h - a page of memory that a child shares with its parent, for small replies.
 *
 * Writing each reply to the socket would wake the parent each time, which costs more than a quick
 * avatar's move. The child lays replies in the tray, and rings once, when it has nothing left to
 * do. The parent also looks whenever a reply is late, and when the child has died. From the first
 * frame that does not fit, the rest of the batch goes by the socket, so the tray's come first. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* The child's descriptor of it, until it is mapped. */
#define SCG_TRAY_FD 1

typedef struct ScgTray ScgTray;

/* Returns the descriptor of an empty tray, or -1 with errno. */
int scg_tray_create(void);
/* NULL with errno. The descriptor is not needed afterwards. */
ScgTray *scg_tray_map(int fd);
void scg_tray_unmap(ScgTray *tray);

/* The child's side. False once something has not fitted. */
bool scg_tray_put(ScgTray *tray, const GString *frame);

/* The parent's side, which trusts nothing in the tray. Appends what lies past `taken`, and moves
 * that on. Returns whether there was anything. */
bool scg_tray_take(const ScgTray *tray, size_t *taken, GString *out);
/* Only while the child owes no reply. */
void scg_tray_empty(ScgTray *tray);
