/* peers.h - keeps one socket connected to a changing list of addresses. */
#pragma once
#include "service/guard.h"

typedef struct {
    zsock_t *socket; /* NULL until scg_peers_open */
    char **addresses;
} ScgPeers;

void scg_peers_open(ScgPeers *peers, int socket_type, const ScgGuard *guard);
/* Takes `addresses`. Connects the new ones and drops those that are gone. */
void scg_peers_update(ScgPeers *peers, char **addresses);
void scg_peers_clear(ScgPeers *peers);
