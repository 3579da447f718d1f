#include "bridge/tree.h"

#include <unistd.h>

/* Columns of /proc/PID/stat, counted from the one after the name; and of statm. */
enum { STAT_STATE = 0, STAT_FIRST_TIME = 11, STAT_LAST_TIME = 14 };
enum { STATM_RESIDENT = 1, STATM_SHARED = 2 };
/* Ends a walk that races with a program which keeps forking. */
enum { MOST_PROCESSES = 4096 };

/* The words of a file, past any name in brackets. None if the process has gone. */
static char **read_words(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return g_new0(char *, 1);
    char *name_end = strrchr(text, ')');
    return g_strsplit(g_strstrip(name_end != NULL ? name_end + 1 : text), " ", -1);
}

static gint64 number_at(char **words, guint index)
{
    return index < g_strv_length(words) ? g_ascii_strtoll(words[index], NULL, 10) : 0;
}

/* Appends the process's children to `pids`, and returns whether any of its threads is working. */
static bool visit_threads(pid_t pid, GArray *pids)
{
    g_autofree char *tasks = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    bool is_working = false;
    for (const char *name; threads != NULL && (name = g_dir_read_name(threads)) != NULL;) {
        g_autofree char *thread = g_build_filename(tasks, name, NULL);
        g_auto(GStrv) stat = read_words(thread, "stat");
        is_working |=
            g_strcmp0(stat[STAT_STATE], "R") == 0 || g_strcmp0(stat[STAT_STATE], "D") == 0;
        g_auto(GStrv) children = read_words(thread, "children");
        for (char **word = children; *word != NULL; word++) {
            pid_t child = (pid_t)number_at(word, 0);
            g_array_append_val(pids, child);
        }
    }
    return is_working;
}

GArray *scg_tree_children(pid_t parent)
{
    GArray *pids = g_array_new(false, false, sizeof(pid_t));
    visit_threads(parent, pids);
    return pids;
}

ScgTreeUsage scg_tree_usage(pid_t root)
{
    g_autoptr(GArray) pids = g_array_new(false, false, sizeof(pid_t));
    g_array_append_val(pids, root);
    ScgTreeUsage usage = {0};
    for (guint i = 0; i < MIN(pids->len, MOST_PROCESSES); i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        g_autofree char *folder = g_strdup_printf("/proc/%d", pid);
        g_auto(GStrv) stat = read_words(folder, "stat");
        g_auto(GStrv) statm = read_words(folder, "statm");
        for (guint column = STAT_FIRST_TIME; column <= STAT_LAST_TIME; column++)
            usage.cpu_ms += number_at(stat, column) * 1000 / sysconf(_SC_CLK_TCK);
        usage.bytes += (number_at(statm, STATM_RESIDENT) - number_at(statm, STATM_SHARED)) *
                       sysconf(_SC_PAGESIZE);
        usage.is_working |= visit_threads(pid, pids);
    }
    return usage;
}
