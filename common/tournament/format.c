#include "tournament/format.h"

#include "base/error.h"

#define ENTRY(name) extern const ScgFormat scg_format_##name;
#include "formats.inc"
#undef ENTRY
#define ENTRY(name) extern const ScgClaimSource scg_claims_##name;
#include "claims.inc"
#undef ENTRY

const ScgFormat *const SCG_FORMATS[] = {
#define ENTRY(name) &scg_format_##name,
#include "formats.inc" // NOLINT(readability-duplicate-include)
#undef ENTRY
    NULL};

const ScgClaimSource *const SCG_CLAIM_SOURCES[] = {
#define ENTRY(name) &scg_claims_##name,
#include "claims.inc" // NOLINT(readability-duplicate-include)
#undef ENTRY
    NULL};

const char *const SCG_FORMAT_OPTIONS[] = {"rounds",     "cycles", "against",
                                          "encounters", "game",   NULL};

static const ScgFormat *const DEFAULT_FORMAT = &scg_format_swiss;
static const ScgClaimSource *const DEFAULT_CLAIMS = &scg_claims_alternate;

static void add_name(GString *names, const char *name, bool is_default)
{
    g_string_append_printf(names, "%s%s%s", names->len > 0 ? ", " : "", name,
                           is_default ? " (default)" : "");
}

char *scg_format_names(void)
{
    GString *names = g_string_new(NULL);
    for (const ScgFormat *const *each = SCG_FORMATS; *each != NULL; each++)
        if (!(*each)->unlisted)
            add_name(names, (*each)->name, *each == DEFAULT_FORMAT);
    return g_string_free(names, false);
}

char *scg_claim_source_names(void)
{
    GString *names = g_string_new(NULL);
    for (const ScgClaimSource *const *each = SCG_CLAIM_SOURCES; *each != NULL; each++)
        if (!(*each)->unlisted)
            add_name(names, (*each)->name, *each == DEFAULT_CLAIMS);
    return g_string_free(names, false);
}

const ScgFormat *scg_format_find(const char *name, bool unlisted, GError **error)
{
    if (name == NULL)
        return DEFAULT_FORMAT;
    for (const ScgFormat *const *each = SCG_FORMATS; *each != NULL; each++)
        if (g_str_equal((*each)->name, name) && (unlisted || !(*each)->unlisted))
            return *each;
    g_autofree char *names = scg_format_names();
    return scg_fail_null(error, SCG_ERROR_INVALID, "format is \"%.64s\"; give one of %s", name,
                         names);
}

const ScgClaimSource *scg_claim_source_find(const char *name, bool unlisted, GError **error)
{
    if (name == NULL)
        return DEFAULT_CLAIMS;
    for (const ScgClaimSource *const *each = SCG_CLAIM_SOURCES; *each != NULL; each++)
        if (g_str_equal((*each)->name, name) && (unlisted || !(*each)->unlisted))
            return *each;
    g_autofree char *names = scg_claim_source_names();
    return scg_fail_null(error, SCG_ERROR_INVALID, "claims is \"%.64s\"; give one of %s", name,
                         names);
}

const char *scg_format_refuses(const ScgFormat *format, const ScgClaimSource *claims)
{
    return format->refuses != NULL ? format->refuses(claims) : NULL;
}

bool scg_format_settles(const ScgFormat *format)
{
    return format->course == SCG_COURSE_SETTLING || format->course == SCG_COURSE_CHALLENGE;
}

bool scg_format_is_scripted(const ScgFormat *format)
{
    return format->course == SCG_COURSE_ROUNDS && format->pair == NULL;
}

bool scg_claims_go_by_pair(const ScgClaimSource *claims)
{
    return claims->pick_sql != NULL || claims->scripted;
}

static json_t *format_json(const ScgFormat *format)
{
    json_t *options = json_array();
    for (unsigned bit = 0; SCG_FORMAT_OPTIONS[bit] != NULL; bit++)
        if (format->options & 1U << bit)
            json_array_append_new(options, json_string(SCG_FORMAT_OPTIONS[bit]));
    json_t *claims = json_array();
    for (const ScgClaimSource *const *each = SCG_CLAIM_SOURCES; *each != NULL; each++)
        if (!(*each)->unlisted && scg_format_refuses(format, *each) == NULL)
            json_array_append_new(claims, json_string((*each)->name));
    return json_pack("{ss ss ss sb so so ss?}", "name", format->name, "title", format->title,
                     "summary", format->summary, "default", format == DEFAULT_FORMAT, "options",
                     options, "claims", claims, "ranking", format->ranking);
}

static json_t *claim_source_json(const ScgClaimSource *claims)
{
    return json_pack("{ss ss ss sb sb}", "name", claims->name, "title", claims->title, "summary",
                     claims->summary, "default", claims == DEFAULT_CLAIMS, "takes_params",
                     claims->takes_params);
}

json_t *scg_formats_json(void)
{
    json_t *formats = json_array();
    for (const ScgFormat *const *each = SCG_FORMATS; *each != NULL; each++)
        if (!(*each)->unlisted)
            json_array_append_new(formats, format_json(*each));
    json_t *claims = json_array();
    for (const ScgClaimSource *const *each = SCG_CLAIM_SOURCES; *each != NULL; each++)
        if (!(*each)->unlisted)
            json_array_append_new(claims, claim_source_json(*each));
    return json_pack("{so so}", "formats", formats, "claims", claims);
}
