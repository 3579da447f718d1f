#include "bus/address.h"

#include <string.h>

bool scg_address_is_local(const char *address)
{
    return g_regex_match_simple("^(tcp://(127(\\.\\d+){3}|localhost):[^;]*|ipc://.+)$", address, 0,
                                0);
}

bool scg_address_is_wildcard(const char *address)
{
    return g_str_has_prefix(address, "tcp://0.0.0.0:") || g_str_has_prefix(address, "tcp://*:");
}

static const char *as_tcp(const char *address)
{
    return g_regex_match_simple("^tcp://.+:", address, 0, 0) ? address : "tcp://127.0.0.1:0";
}

char *scg_address_with_host(const char *address, const char *host)
{
    return g_strconcat("tcp://", host, strrchr(as_tcp(address), ':'), NULL);
}

char *scg_address_with_port(const char *address, const char *port)
{
    address = as_tcp(address);
    return g_strdup_printf("%.*s:%s", (int)(strrchr(address, ':') - address), address, port);
}
