/* client.h - where a request comes from. */
#pragma once
#include "gateway/http/request.h"

#include <sys/socket.h>

/* Fills in the caller's addresses, from the socket's peer and X-Forwarded-For. */
void scg_find_client(ScgRequest *request, const struct sockaddr *peer);
