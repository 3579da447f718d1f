#include "cli/client/program_files.h"

#include "base/error.h"
#include "cli/input/input.h"
#include "cli/output/output.h"

#include <string.h>

/* Above the gateway's limits, which name themselves; these only end a walk of the wrong folder. */
enum { MAX_BYTES = 16 << 20, MAX_ENTRIES = 2000 };

typedef struct {
    const char *root;
    json_t *files;
    size_t bytes;
    size_t entries;
} Walk;

static bool add_file(Walk *walk, const char *full, const char *path, GError **error)
{
    g_autoptr(GString) text = scg_input_read(full, MAX_BYTES, error);
    if (text == NULL)
        return false;
    if (memchr(text->str, '\0', text->len) != NULL) {
        scg_note("Leaving out %s, which is not text.", full);
        return true;
    }
    walk->bytes += text->len;
    if (walk->bytes > MAX_BYTES)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "%s has more than %d MiB of text; is it the "
                        "program's own folder?",
                        walk->root, MAX_BYTES >> 20);
    return json_object_set_new(walk->files, path, json_string(text->str)) == 0 ||
           scg_fail(error, SCG_ERROR_INVALID, "%s, or its name, is not UTF-8; save it as that",
                    full);
}

/* `path` is within the root, or NULL for the root itself. */
static bool add_folder(Walk *walk, const char *path, GError **error)
{
    g_autofree char *folder = g_build_filename(walk->root, path, NULL);
    g_auto(GStrv) names = scg_input_list(folder, error);
    for (char **name = names; name != NULL && *name != NULL; name++) {
        if (++walk->entries > MAX_ENTRIES)
            return scg_fail(error, SCG_ERROR_LIMIT,
                            "%s has more than %d files; is it the program's own folder?",
                            walk->root, MAX_ENTRIES);
        g_autofree char *inner = g_build_filename(path != NULL ? path : "", *name, NULL);
        g_autofree char *full = g_build_filename(folder, *name, NULL);
        bool is_link = g_file_test(full, G_FILE_TEST_IS_SYMLINK);
        if (!is_link && g_file_test(full, G_FILE_TEST_IS_DIR)) {
            if (!g_str_equal(*name, "__pycache__") && !add_folder(walk, inner, error))
                return false;
        } else if (is_link || !g_file_test(full, G_FILE_TEST_IS_REGULAR)) {
            scg_note("Leaving out %s, which is no plain file.", full);
        } else if (!add_file(walk, full, inner, error)) {
            return false;
        }
    }
    return names != NULL;
}

json_t *scg_read_program(const char *path, GError **error)
{
    g_autoptr(json_t) files = json_object();
    Walk walk = {.root = path, .files = files};
    g_autofree char *name = g_path_get_basename(path);
    bool read = g_file_test(path, G_FILE_TEST_IS_DIR) ? add_folder(&walk, NULL, error)
                                                      : add_file(&walk, path, name, error);
    return read ? g_steal_pointer(&files) : NULL;
}
