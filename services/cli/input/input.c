#include "cli/input/input.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

GString *scg_input_read(const char *path, size_t most, GError **error)
{
    FILE *file = fopen(path, "rbe");
    int failure = errno;
    if (file != NULL) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        char block[BUFSIZ];
        for (size_t size; bytes->len <= most && (size = fread(block, 1, sizeof block, file)) > 0;)
            g_string_append_len(bytes, block, (gssize)size);
        failure = ferror(file) ? errno : 0;
        fclose(file);
        if (failure == 0)
            return g_steal_pointer(&bytes);
    }
    return scg_fail_null(error, SCG_ERROR_IO, "could not read \"%s\": %s", path,
                         g_strerror(failure));
}

char *scg_input_split(const char *text, char **options)
{
    /* No shell expands a tilde after the @. */
    g_autofree char *whole = g_str_has_prefix(text, "~/")
                                 ? g_strconcat(g_get_home_dir(), text + 1, NULL)
                                 : g_strdup(text);
    char *path = g_strdup(whole);
    for (char *colon; !g_file_test(path, G_FILE_TEST_EXISTS) && (colon = strrchr(path, ':'));)
        *colon = '\0';
    *options = whole[strlen(path)] != '\0' ? g_strdup(whole + strlen(path) + 1) : NULL;
    return path;
}

GString *scg_input_load(const char *path, ScgFile *file, GError **error)
{
    struct stat status;
    if (!scg_read_limits_from_environment(&file->limits, error) ||
        (stat(path, &status) == 0 &&
         !scg_read_allows(&file->limits, (size_t)status.st_size, error)))
        return NULL;
    g_autoptr(GString) bytes = scg_input_read(path, file->limits.max_bytes, error);
    if (bytes == NULL || !scg_read_allows(&file->limits, bytes->len, error))
        return NULL;
    file->bytes = bytes->str;
    file->size = bytes->len;
    file->name = path;
    return g_steal_pointer(&bytes);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **scg_input_list(const char *folder, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
    if (directory == NULL)
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(directory)) != NULL;)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}
