#include "value/summary.h"

#include <stdbool.h>

enum { SHORT_BYTES = 100, MAX_FIRST = 12, MAX_FIELDS = 32, MAX_DEPTH = 2 };

static const char *past_string(const char *quote)
{
    const char *next = quote + 1;
    while (*next != '\0' && *next != '"')
        next += *next == '\\' && next[1] != '\0' ? 2 : 1;
    return next + (*next == '"');
}

/* The comma, colon or bracket that follows the value at `text`, or the text's end. */
static const char *past_value(const char *text)
{
    for (int depth = 0; *text != '\0';) {
        bool closes = *text == ']' || *text == '}';
        if (depth == 0 && (closes || *text == ',' || *text == ':'))
            break;
        depth += (*text == '[' || *text == '{') - closes;
        text = *text == '"' ? past_string(text) : text + 1;
    }
    return text;
}

static json_t *parse_if_short(const char *start, const char *end)
{
    return end - start <= SHORT_BYTES ? scg_json_parse(start, (size_t)(end - start), NULL) : NULL;
}

static void add_members(json_t *summary, const char *bracket)
{
    json_t *first = json_array();
    size_t count = 0;
    for (const char *before = bracket; before == bracket || *before == ','; count++) {
        const char *end = past_value(before + 1);
        if (end == before + 1)
            break;
        if (count < MAX_FIRST && count == json_array_size(first))
            json_array_append_new(first, parse_if_short(before + 1, end));
        before = end;
    }
    json_object_set_new(summary, "count", json_integer((json_int_t)count));
    json_object_set_new(summary, "first", first);
}

static json_t *summarise(const char *start, const char *end, int depth);

static json_t *fields_summary(const char *brace, int depth)
{
    json_t *fields = json_object();
    for (const char *before = brace;
         (before == brace || *before == ',') && json_object_size(fields) < MAX_FIELDS;) {
        const char *colon = past_value(before + 1);
        g_autoptr(json_t) name = parse_if_short(before + 1, colon);
        if (*colon != ':' || !json_is_string(name))
            break;
        before = past_value(colon + 1);
        json_object_set_new(fields, json_string_value(name), summarise(colon + 1, before, depth));
    }
    return fields;
}

static json_t *summarise(const char *start, const char *end, int depth)
{
    json_t *summary = json_pack("{sI so*}", "bytes", (json_int_t)(end - start), "value",
                                parse_if_short(start, end));
    if (*start == '[')
        add_members(summary, start);
    else if (*start == '{' && depth < MAX_DEPTH)
        json_object_set_new(summary, "fields", fields_summary(start, depth + 1));
    return summary;
}

json_t *scg_value_summary(const char *canonical)
{
    return summarise(canonical, canonical + strlen(canonical), 0);
}
