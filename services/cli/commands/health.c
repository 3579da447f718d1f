#include "cli/command.h"
#include "cli/output/output.h"

#include <curl/curl.h>

enum { PATIENCE_S = 5, HTTP_OK = 200 };

static size_t keep(char *bytes, size_t size, size_t count, void *text)
{
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

static bool ask(const char *address, GString *answer, long *status, GError **error)
{
    g_autofree char *url = g_strdup_printf("http://%s/ready", address);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    return code == CURLE_OK ||
           scg_fail(error, SCG_ERROR_UNAVAILABLE, "no service answers at %s: %s", address,
                    curl_easy_strerror(code));
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 0, 1, error))
        return false;
    const char *address = cli->count > 0 ? cli->arguments[0] : g_getenv("SCG_MONITOR_ADDRESS");
    if (address == NULL)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "give a service's HOST:PORT, or set SCG_MONITOR_ADDRESS; for the whole "
                        "deployment, run `scg status`");
    g_autoptr(GString) answer = g_string_new(NULL);
    long status = 0;
    if (!ask(address, answer, &status, error))
        return false;
    if (status != HTTP_OK)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "the service is not ready: %.200s",
                        g_strchomp(answer->str));
    scg_say("%s", cli->json ? "{\"ok\":true}" : "ok");
    return true;
}

const ScgCommand scg_command_health = {
    .name = "health",
    .arguments = "[HOST:PORT]",
    .summary = "Ask one service whether it is ready, as a container's health check",
    .example = "scg health 127.0.0.1:9240",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
