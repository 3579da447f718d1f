#include "gateway/http/client.h"

#include "gateway/http/http.h"

#include <arpa/inet.h>
#include <netdb.h>

/* One machine often has a whole IPv6 network of 64 bits, so that counts as one address. */
static void write_network(const char *address, char out[INET6_ADDRSTRLEN])
{
    struct in6_addr six;
    if (inet_pton(AF_INET6, address, &six) != 1 || IN6_IS_ADDR_LOOPBACK(&six)) {
        g_strlcpy(out, address, INET6_ADDRSTRLEN);
    } else if (IN6_IS_ADDR_V4MAPPED(&six)) {
        inet_ntop(AF_INET, six.s6_addr + 12, out, INET6_ADDRSTRLEN);
    } else {
        memset(six.s6_addr + 8, 0, 8);
        inet_ntop(AF_INET6, &six, out, INET6_ADDRSTRLEN);
    }
}

/* Loopback, and the private networks of RFC 1918 and RFC 4193. */
static bool is_local(const char *address)
{
    struct in_addr four;
    if (inet_pton(AF_INET, address, &four) != 1)
        return g_str_equal(address, "::1") || g_str_has_prefix(address, "fd");
    guint32 bits = ntohl(four.s_addr);
    return bits >> 24 == 127 || bits >> 24 == 10 || bits >> 20 == 0xac1 || bits >> 16 == 0xc0a8;
}

/* A proxy adds its client to the end of the header; whatever comes before is that client's word. */
static const char *forwarded_client(const ScgRequest *request)
{
    const char *header = scg_request_header(request, "X-Forwarded-For");
    if (header == NULL)
        return NULL;
    const char *comma = strrchr(header, ',');
    const char *last = comma != NULL ? comma + 1 + strspn(comma + 1, " ") : header;
    return g_hostname_is_ip_address(last) ? last : NULL;
}

void scg_find_client(ScgRequest *request, const struct sockaddr *peer)
{
    ScgCaller *caller = &request->caller;
    char address[INET6_ADDRSTRLEN] = "";
    getnameinfo(
        peer, peer->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6),
        address, sizeof address, NULL, 0, NI_NUMERICHOST);
    const char *forwarded = forwarded_client(request);
    const char *proxy = scg_service_config(request->gateway->service)->http_proxy;
    if (forwarded != NULL && g_strcmp0(proxy, address) == 0) {
        write_network(forwarded, caller->address);
        return;
    }
    write_network(address, caller->address);
    caller->may_be_proxy = is_local(caller->address);
    if (caller->may_be_proxy && forwarded != NULL)
        write_network(forwarded, caller->forwarded);
}
