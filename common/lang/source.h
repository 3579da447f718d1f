/* source.h - a lab's files in memory, with those of the labs that it imports. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct ScgSource ScgSource;

/* `name` is the lab's: it is part of its claims' identity. */
ScgSource *scg_source_new(const char *name);
void scg_source_free(ScgSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgSource, scg_source_free)

const char *scg_source_name(const ScgSource *source);

/* Copies the file `path` ("lab.scg", "avatars/expert.lua"), without a BOM and with LF line ends.
 * Refuses text that is not UTF-8 (with the line), a path that leaves the lab's folder, and a file
 * or lab past the size limits. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_source_add_file(ScgSource *source, const char *path, const char *text, size_t size,
                         GError **error);
/* NULL if there is none. */
const char *scg_source_file(const ScgSource *source, const char *path);
/* Sorted. Free it with g_strfreev. */
char **scg_source_paths(const ScgSource *source);

/* The names in lab.scg's `import` lines, even if it has errors. Free it with g_strfreev. */
char **scg_source_import_names(const ScgSource *source);
/* Takes `imported`, whose own imports are already attached. */
void scg_source_attach(ScgSource *source, ScgSource *imported);

/* The bundle: all that a referee needs (lab.scg, model.lua, lab.conf, cim.lua and the imports) as
 * canonical JSON, {"files":{PATH:TEXT},"format":1,"imports":[BUNDLE],"name":NAME}. */
char *scg_source_bundle(const ScgSource *source);
ScgSource *scg_source_from_bundle(const char *text, size_t size, GError **error);
