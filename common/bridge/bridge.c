#include "bridge/bridge.h"

#include "base/interrupt.h"
#include "bridge/clock.h"
#include "bridge/transcript.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    START_MS = 10000,   /* enough to compile a program first */
    MAX_OUTPUT_MB = 32, /* for one prompt, on both streams together */
    READ_BYTES = 65536,
    START_POLL_MS = 2,
};

struct ScgBridge {
    ScgLauncher launch;
    void *data;
    gint64 memory_mb;
    int stop_fd;
    ScgProgram program; /* its pid is 0 while it does not run */
    bool hangs_at_start;
    int last_status;
    GString *lines;  /* from stdout, not yet dealt with */
    size_t searched; /* for a line end */
    ScgTranscript *log;
};

/* One wait for the program. */
typedef struct {
    const char *unsent;
    size_t unsent_size;
    gint64 limit_ms;
    size_t received;
    ScgProgramClock clock;
    gint64 next_tick;
} Turn;

ScgBridge *scg_bridge_new(ScgLauncher launch, void *data, gint64 memory_mb)
{
    ScgBridge *bridge = g_new(ScgBridge, 1);
    *bridge = (ScgBridge){.launch = launch,
                          .data = data,
                          .memory_mb = memory_mb,
                          .stop_fd = -1,
                          .lines = g_string_new(NULL),
                          .log = scg_transcript_new()};
    return bridge;
}

void scg_bridge_free(ScgBridge *bridge)
{
    if (bridge == NULL)
        return;
    if (bridge->program.pid != 0)
        scg_program_end(&bridge->program);
    g_string_free(bridge->lines, true);
    scg_transcript_free(bridge->log);
    g_free(bridge);
}

void scg_bridge_stop_on(ScgBridge *bridge, int fd)
{
    bridge->stop_fd = fd;
}

void scg_bridge_note(ScgBridge *bridge, const char *text)
{
    scg_transcript_note(bridge->log, text);
}

char *scg_bridge_take_log(ScgBridge *bridge)
{
    return scg_transcript_take(bridge->log);
}

/* Returns the number of bytes read. */
static size_t read_stream(ScgBridge *bridge, int fd)
{
    char bytes[READ_BYTES];
    ssize_t count = read(fd, bytes, sizeof bytes);
    if (count > 0 && fd == bridge->program.output)
        g_string_append_len(bridge->lines, bytes, count);
    else if (count > 0)
        scg_transcript_add(bridge->log, bytes, (size_t)count);
    return (size_t)MAX(count, 0);
}

/* Keeps its last words. Returns its status. */
static int end_program(ScgBridge *bridge)
{
    scg_transcript_add(bridge->log, bridge->lines->str, bridge->lines->len);
    g_string_truncate(bridge->lines, 0);
    bridge->searched = 0;
    read_stream(bridge, bridge->program.errors);
    bridge->last_status = scg_program_end(&bridge->program);
    return bridge->last_status;
}

int scg_bridge_last_status(const ScgBridge *bridge)
{
    return bridge->last_status;
}

static bool is_within_memory(const ScgBridge *bridge, ScgTreeUsage usage, GError **error)
{
    return bridge->memory_mb == 0 || usage.bytes >> 20 <= bridge->memory_mb ||
           scg_fail(error, SCG_ERROR_LIMIT, "the program used up its %d MB of memory",
                    (int)bridge->memory_mb);
}

/* A tick that comes late counts once, so that our own delays are not the program's. */
static bool keep_time(const ScgBridge *bridge, Turn *turn, GError **error)
{
    gint64 now = g_get_monotonic_time();
    bool is_due = turn->next_tick != 0 && now >= turn->next_tick;
    if (turn->next_tick == 0 || is_due)
        turn->next_tick = now + SCG_CLOCK_TICK_MS * G_TIME_SPAN_MILLISECOND;
    if (!is_due)
        return true;
    ScgTreeUsage usage = scg_tree_usage(bridge->program.pid);
    return is_within_memory(bridge, usage, error) &&
           (scg_clock_tick(&turn->clock, usage, turn->limit_ms) ||
            scg_fail(error, SCG_ERROR_TIMEOUT, "the program gave no answer in %d ms%s",
                     (int)turn->limit_ms,
                     usage.is_working ? "" : "; it was idle, so check that it flushes its output"));
}

/* Moves some bytes, or waits for at most `timeout_ms`. */
static bool pump(ScgBridge *bridge, Turn *turn, int timeout_ms, GError **error)
{
    enum { STOP, INPUT, OUTPUT, ERRORS };
    ScgProgram *program = &bridge->program;
    struct pollfd items[] = {[STOP] = {bridge->stop_fd, POLLIN, 0},
                             [INPUT] = {turn->unsent_size > 0 ? program->input : -1, POLLOUT, 0},
                             [OUTPUT] = {program->output, POLLIN, 0},
                             [ERRORS] = {program->errors, POLLIN, 0}};
    /* Before the poll, so that an answer that has come is read before the next tick. */
    if (!scg_may_go_on(error) || !keep_time(bridge, turn, error))
        return false;
    poll(items, G_N_ELEMENTS(items), timeout_ms);
    if (items[STOP].revents != 0)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "the program was stopped");
    if (items[INPUT].revents != 0) {
        ssize_t count = write(program->input, turn->unsent, turn->unsent_size);
        size_t sent = count < 0 && errno == EPIPE ? turn->unsent_size : (size_t)MAX(count, 0);
        turn->unsent += sent;
        turn->unsent_size -= sent;
    }
    if (items[ERRORS].revents != 0)
        turn->received += read_stream(bridge, program->errors);
    if (items[OUTPUT].revents == POLLHUP)
        return scg_fail(error, SCG_ERROR_CRASHED, "the program ended, with status %d",
                        end_program(bridge));
    if (items[OUTPUT].revents != 0)
        turn->received += read_stream(bridge, program->output);
    return turn->received >> 20 < MAX_OUTPUT_MB ||
           scg_fail(error, SCG_ERROR_LIMIT, "the program wrote more than %d MB for one prompt",
                    MAX_OUTPUT_MB);
}

/* Takes `cause`. */
static bool give_up(ScgBridge *bridge, GError *cause, GError **error)
{
    if (bridge->program.pid != 0)
        end_program(bridge);
    scg_transcript_note(bridge->log, cause->message);
    g_propagate_error(error, cause);
    return false;
}

static bool has_unread_input(const ScgBridge *bridge)
{
    int count = 0;
    return ioctl(bridge->program.input, FIONREAD, &count) == 0 && count > 0;
}

/* One that ended after its last answer, as a script that answers once does, has lost nothing. */
static bool is_running(ScgBridge *bridge)
{
    struct pollfd output = {.fd = bridge->program.output};
    if (bridge->program.pid != 0 && poll(&output, 1, 0) > 0)
        end_program(bridge);
    return bridge->program.pid != 0;
}

bool scg_bridge_start(ScgBridge *bridge, GError **error)
{
    if (is_running(bridge))
        return true;
    if (!bridge->launch(bridge->data, &bridge->program, error))
        return false;
    /* JSON may start with a space. When that has left the pipe, the program is listening. */
    Turn turn = {.unsent = " ", .unsent_size = 1, .limit_ms = START_MS};
    GError *cause = NULL;
    while (!bridge->hangs_at_start && (turn.unsent_size > 0 || has_unread_input(bridge)))
        if (!pump(bridge, &turn, START_POLL_MS, &cause)) {
            bridge->hangs_at_start = cause->code == SCG_ERROR_TIMEOUT;
            return give_up(bridge, cause, error);
        }
    return true;
}

bool scg_bridge_check_start(ScgBridge *bridge, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (scg_bridge_start(bridge, &cause) || cause->code == SCG_ERROR_TIMEOUT)
        return true;
    g_autofree char *log = g_strchomp(scg_bridge_take_log(bridge));
    return scg_fail(error, cause->code, "the program did not get as far as reading a prompt:\n%s",
                    *log != '\0' ? log : cause->message);
}

static bool has_id(const json_t *message, const char *id)
{
    const json_t *given = json_object_get(message, "id");
    g_autofree char *digits =
        json_is_integer(given) ? g_strdup_printf("%lld", json_integer_value(given)) : NULL;
    return g_strcmp0(digits != NULL ? digits : json_string_value(given), id) == 0;
}

/* Returns the line's message if it is the answer, and otherwise logs the line. */
static json_t *read_line(ScgBridge *bridge, const char *line, size_t size, const char *id,
                         const char *const *keys, GError **error)
{
    bool has_key = false;
    for (const char *const *key = keys; *key != NULL && !has_key; key++) {
        g_autofree char *quoted = g_strconcat("\"", *key, "\"", NULL);
        has_key = memmem(line, size, quoted, strlen(quoted)) != NULL;
    }
    bool looks_right = has_key && line[strspn(line, " \t")] == '{';
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) message = looks_right ? scg_json_parse(line, size, &cause) : NULL;
    const json_t *answer = NULL;
    for (const char *const *key = keys; *key != NULL && answer == NULL; key++)
        answer = json_object_get(message, *key);
    if (answer != NULL && has_id(message, id))
        return g_steal_pointer(&message);
    scg_transcript_add(bridge->log, line, size);
    if (cause != NULL)
        scg_fail(error, SCG_ERROR_INVALID, "the answer is not JSON: %s", cause->message);
    else if (answer != NULL)
        scg_transcript_note(bridge->log, "that is no answer, since its id is not the prompt's");
    return NULL;
}

static json_t *read_lines(ScgBridge *bridge, const char *id, const char *const *keys,
                          GError **error)
{
    GString *lines = bridge->lines;
    json_t *answer = NULL;
    size_t done = 0;
    while (answer == NULL && *error == NULL && bridge->searched < lines->len) {
        const char *end =
            memchr(lines->str + bridge->searched, '\n', lines->len - bridge->searched);
        bridge->searched = end != NULL ? (size_t)(end - lines->str) + 1 : lines->len;
        if (end != NULL) {
            answer = read_line(bridge, lines->str + done, bridge->searched - done, id, keys, error);
            done = bridge->searched;
        }
    }
    g_string_erase(lines, 0, (gssize)done);
    bridge->searched -= done;
    return answer;
}

json_t *scg_bridge_exchange(ScgBridge *bridge, const char *prompt, const char *id,
                            const char *const *keys, gint64 time_ms, GError **error)
{
    if (!scg_bridge_start(bridge, error))
        return NULL;
    g_autofree char *line = g_strconcat(prompt, "\n", NULL);
    Turn turn = {.unsent = line,
                 .unsent_size = strlen(line),
                 .limit_ms = time_ms,
                 .received = bridge->lines->len};
    GError *cause = NULL;
    while (cause == NULL && pump(bridge, &turn, SCG_CLOCK_TICK_MS, &cause)) {
        /* A prompt that is half sent would spoil the next one. */
        json_t *answer = turn.unsent_size == 0 ? read_lines(bridge, id, keys, &cause) : NULL;
        if (answer != NULL)
            return answer;
    }
    give_up(bridge, cause, error);
    return NULL;
}

json_t *scg_bridge_ask(ScgBridge *bridge, const char *prompt, const char *id, gint64 time_ms,
                       GError **error)
{
    g_autoptr(json_t) message = scg_bridge_exchange(
        bridge, prompt, id, (const char *const[]){"answer", NULL}, time_ms, error);
    return json_incref(json_object_get(message, "answer"));
}

void scg_bridge_inspect(ScgBridge *bridge)
{
    GError *cause = NULL;
    if (is_running(bridge) &&
        !is_within_memory(bridge, scg_tree_usage(bridge->program.pid), &cause))
        give_up(bridge, cause, NULL);
}
