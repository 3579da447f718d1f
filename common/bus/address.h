/* address.h - the text of the bus's addresses: tcp://HOST:PORT and ipc://PATH. Free what these
 * return with g_free. */
#pragma once
#include "base/error.h"

/* Whether it is loopback or ipc, which only this machine can reach. */
bool scg_address_is_local(const char *address);
/* Whether it is on all of a machine's interfaces, and so cannot be dialled as it is. */
bool scg_address_is_wildcard(const char *address);

/* The address with another host, or with another port, which may be "*". One that is not tcp is
 * read as tcp://127.0.0.1:0. */
char *scg_address_with_host(const char *address, const char *host);
char *scg_address_with_port(const char *address, const char *port);
