#include "cli/client/simple.h"

static void print_one(const json_t *publication)
{
    if (scg_json_string(publication, "note") != NULL)
        scg_say("%s\n", scg_text_at(publication, "note"));
    if (scg_json_string(publication, "source") != NULL)
        scg_say("%s", scg_text_at(publication, "source"));
    const char *path;
    json_t *text;
    json_object_foreach(json_object_get(json_object_get(publication, "program"), "files"), path,
                        text) scg_say("==> %s <==\n%s", path, json_string_value(text));
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 2, error))
        return false;
    const char *lab = cli->arguments[0];
    if (cli->count == 1)
        return scg_cli_list(cli, SCG_PATH("/labs/{}/publications", lab), "publications",
                            (const char *const[]){"name", "kind", "version", "published_at", NULL},
                            error);
    g_autoptr(json_t) publication = scg_cli_request(
        cli, "GET", SCG_PATH("/labs/{}/publications/{}", lab, cli->arguments[1]), NULL, error);
    if (publication != NULL)
        (cli->json ? scg_say_json : print_one)(publication);
    return publication != NULL;
}

const ScgCommand scg_command_lab_published = {
    .name = "lab published",
    .arguments = "LAB [SCHOLAR]",
    .summary = "List the scholars that a lab has published, or print one's source and note",
    .example = "scg lab published max-cut\nscg lab published max-cut expert",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
