#include "base/paths.h"
#include "cli/client/fields.h"
#include "cli/client/simple.h"
#include "supervisor/folder.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Shows a command as the user would type it, and runs it. */
static bool step(ScgCli *cli, const char *const *words)
{
    g_autofree char *line = g_strjoinv(" ", (char **)words);
    scg_say("\n$ scg %s", line);
    cli->exit_code = scg_cli_run(words);
    return cli->exit_code == 0;
}

static void heading(const char *text)
{
    scg_say("\n== %s", text);
}

static bool start(ScgCli *cli)
{
    /* Whatever else is listening, the demo starts; but settings of the user's own decide. */
    g_autofree char *settings = scg_data_path("scg.conf");
    bool has_settings = g_file_test(settings, G_FILE_TEST_EXISTS);
    heading("Start the services, and open the labs");
    if (!step(cli, has_settings ? WORDS("up") : WORDS("up", "--port", "0")))
        return false;
    scg_client_keep_local();
    return step(cli, WORDS("lab", "push", "min-basis", "--with-avatars")) &&
           step(cli, WORDS("lab", "push", "dag-sources", "--with-avatars")) &&
           step(cli, WORDS("lab", "push", "basis-to-sources"));
}

/* After an earlier demo the user may be entered in person, and must not be waited for. */
static bool play(ScgCli *cli, const char *graph)
{
    g_autofree char *param = g_strconcat("g=@", graph, NULL);
    heading("How few nodes reach all the others? Avatars propose answers, and defend them");
    if (!step(cli, WORDS("tournament", "start", "min-basis", "--format", "round-robin",
                         "--entrants", "hosted", "--param", param, "--wait")))
        return false;
    heading("Settle them: the two sides play until one has nobody left, so one expert is enough");
    if (!step(cli, WORDS("settle", "min-basis", "--entrants", "hosted")))
        return false;
    heading("A meta-lab has translated those claims for a second lab, which settles them too");
    return step(cli, WORDS("tournament", "start", "dag-sources", "--format", "settle", "--entrants",
                           "hosted", "--claims", "pending", "--wait"));
}

/* Best is a real disagreement, played to its end, with many moves. */
static size_t interest(const json_t *game)
{
    size_t moves = json_array_size(json_object_get(game, "moves"));
    if (g_strcmp0(scg_json_string(game, "ended"), "leaf") != 0)
        return 0;
    if (json_is_null(json_object_get(game, "match")) || scg_true_at(game, "settling"))
        return 1;
    return moves + (json_is_null(json_object_get(game, "forced")) ? 100 : 0);
}

static char *choose_game(GError **error)
{
    g_autoptr(ScgClient) client = scg_client_new(error);
    g_autoptr(json_t) page =
        client != NULL
            ? scg_client_get(client, SCG_PATH("/labs/min-basis/games?order=newest&limit=100"),
                             error)
            : NULL;
    if (page == NULL)
        return NULL;
    const json_t *games = json_object_get(page, "games");
    const json_t *best = json_array_get(games, 0);
    for (size_t i = 1; i < json_array_size(games); i++)
        if (interest(json_array_get(games, i)) > interest(best))
            best = json_array_get(games, i);
    return g_strdup_printf("%lld", json_integer_value(json_object_get(best, "id")));
}

static bool show(ScgCli *cli, const char *game)
{
    heading("Who is strong. There is no answer key: this comes from the games alone");
    if (!step(cli, WORDS("leaderboard", "min-basis")))
        return false;
    heading("What the crowd believes");
    if (!step(cli, WORDS("beliefs", "min-basis")))
        return false;
    heading("One game, move by move");
    if (!step(cli, WORDS("game", game)))
        return false;
    heading("Do the two labs agree?");
    return step(cli, WORDS("consistency", "basis-to-sources", "--all"));
}

/* Held true comes first. A small graph's claims may all be proved, which leaves none to show. */
static bool show_verdict(ScgCli *cli, GError **error)
{
    g_autoptr(json_t) page = scg_cli_request(
        cli, "GET", SCG_PATH("/labs/min-basis/beliefs?order=telling&limit=100"), NULL, error);
    const json_t *claims = json_object_get(page, "claims");
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const json_t *row = json_array_get(claims, i);
        if (!g_str_equal(scg_text_at(row, "grounds"), "settled"))
            continue;
        g_autofree char *id = g_strndup(scg_text_at(json_object_get(row, "claim"), "id"), 8);
        heading("Who stands for a verdict, and who fell to whom");
        if (!step(cli, WORDS("claim", "min-basis", id)))
            return false;
        heading("A verdict is open to challenge for ever");
        if (!step(cli, WORDS("challenge", "min-basis", id, "--name", "greedy")))
            return false;
        scg_say("\nIn the web app, this claim's page under Beliefs draws both, and lets you "
                "challenge it in person.");
        return true;
    }
    return page != NULL;
}

static bool is_running(const json_t *page)
{
    const json_t *newest = json_array_get(json_object_get(page, "tournaments"), 0);
    return newest != NULL && json_is_null(json_object_get(newest, "ended_at"));
}

/* 91 looks prime, and is not. An earlier demo's game may still be waiting. */
static bool seat_the_user(ScgCli *cli, GError **error)
{
    heading("Your turn: a game waits for you in a third lab");
    if (!step(cli, WORDS("lab", "push", "prime", "--with-avatars")))
        return false;
    g_autoptr(json_t) page =
        scg_cli_request(cli, "GET", SCG_PATH("/labs/prime/tournaments?limit=1"), NULL, error);
    if (page == NULL || is_running(page))
        return page != NULL;
    return step(cli, WORDS("tournament", "start", "prime", "--format", "round-robin", "--entrants",
                           "hosted", "--param", "n=1..30", "--wait")) &&
           step(cli, WORDS("lab", "join", "prime", "--play")) &&
           step(cli, WORDS("tournament", "start", "prime", "--format", "gauntlet", "--entrants",
                           "people", "--against", "novice", "--param", "n=91"));
}

static void suggest(void)
{
    g_autofree char *program = scg_path_program("scg");
    g_autofree char *on_path = g_find_program_in_path("scg");
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *quoted = g_shell_quote(folder);
    heading("What to try next\n");
    if (g_strcmp0(program, on_path) != 0)
        scg_say("  export PATH=%s:\"$PATH\"", quoted);
    scg_say("  scg demo --graph FILE            # the same, on a graph of yours\n"
            "  scg play min-basis expert human  # take a side yourself\n"
            "  scg lab new my-lab               # pose a problem of your own\n"
            "  scg down                         # stop the services, which are still running");
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *graph = NULL;
    const GOptionEntry options[] = {
        {"graph", 0, 0, G_OPTION_ARG_FILENAME, &graph,
         "A directed graph: an edge list, CSV, GraphML or another usual format", "FILE[:FORMAT]"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 0, 0, error))
        return false;
    if (cli->json)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "the demo is for reading; each command that it shows takes --json");
    if (graph == NULL)
        graph = scg_path_shared("demo/waterworks.csv");
    if (strchr(graph, ':') == NULL && !g_file_test(graph, G_FILE_TEST_EXISTS))
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "there is no file \"%s\"", graph);
    if (!start(cli) || !play(cli, graph))
        return true;
    g_autofree char *game = choose_game(error);
    if (game == NULL)
        return false;
    if (!show(cli, game) || !show_verdict(cli, error) || !seat_the_user(cli, error))
        return *error == NULL;
    suggest();
    heading("Open this link to see it all, and to play. It signs you in, once");
    step(cli, WORDS("web"));
    return true;
}

const ScgCommand scg_command_demo = {
    .name = "demo",
    .arguments = "",
    .summary = "Start a deployment, and settle a graph's smallest basis in it",
    .example = "scg demo\nscg demo --graph edges.csv",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
