#include "service/peers.h"

typedef int (*Change)(void *socket, const char *address);

static void change_missing(zsock_t *socket, char **addresses, char **except, Change change)
{
    for (; socket != NULL && addresses != NULL && *addresses != NULL; addresses++)
        if (except == NULL || !g_strv_contains((const char *const *)except, *addresses))
            change(zsock_resolve(socket), *addresses);
}

void scg_peers_open(ScgPeers *peers, int socket_type, const ScgGuard *guard)
{
    peers->socket = scg_bus_socket(socket_type);
    scg_guard_equip(guard, peers->socket);
    change_missing(peers->socket, peers->addresses, NULL, zmq_connect);
}

void scg_peers_update(ScgPeers *peers, char **addresses)
{
    change_missing(peers->socket, peers->addresses, addresses, zmq_disconnect);
    change_missing(peers->socket, addresses, peers->addresses, zmq_connect);
    g_strfreev(peers->addresses);
    peers->addresses = addresses;
}

void scg_peers_clear(ScgPeers *peers)
{
    g_clear_pointer(&peers->socket, scg_bus_close);
    g_clear_pointer(&peers->addresses, g_strfreev);
}
