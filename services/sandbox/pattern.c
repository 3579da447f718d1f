#include "pattern.h"

#include <string.h>

/* Lua's own limits. */
enum { MAX_CAPTURES = 32, MAX_DEPTH = 200 };

typedef const guchar *Cursor;

typedef struct {
    Cursor first;
    Cursor end; /* NULL while it is open */
    bool is_position;
} Capture;

typedef struct {
    Cursor subject;
    Cursor subject_end;
    Cursor pattern_end;
    Capture captures[MAX_CAPTURES];
    int capture_count;
    int depth;
    gint64 comparisons;
    gint64 limit; /* -1 once the pattern has proved malformed */
} Matcher;

static Cursor match(Matcher *matcher, Cursor at, Cursor item);

static bool has_stopped(const Matcher *matcher)
{
    return matcher->comparisons > matcher->limit;
}

static Cursor malformed(Matcher *matcher)
{
    matcher->limit = -1;
    return NULL;
}

/* Whether `byte` is in the class %name. */
static bool in_class(guchar byte, guchar name)
{
    static const guint16 classes['z' + 1] = {
        ['a'] = G_ASCII_ALPHA, ['c'] = G_ASCII_CNTRL, ['d'] = G_ASCII_DIGIT, ['g'] = G_ASCII_GRAPH,
        ['l'] = G_ASCII_LOWER, ['p'] = G_ASCII_PUNCT, ['s'] = G_ASCII_SPACE, ['u'] = G_ASCII_UPPER,
        ['w'] = G_ASCII_ALNUM, ['x'] = G_ASCII_XDIGIT};
    guchar lower = (guchar)g_ascii_tolower((char)name);
    if (lower > 'z' || (classes[lower] == 0 && lower != 'z'))
        return byte == name;
    /* GLib's table, unlike C's, does not take a vertical tab for a space. */
    bool is_member = (g_ascii_table[byte] & classes[lower]) != 0 ||
                     (lower == 's' && byte == '\v') || (lower == 'z' && byte == '\0');
    return is_member == (name == lower);
}

/* Whether `byte` is in the set from the bracket at `item` to the one at `last`. */
static bool in_set(guchar byte, Cursor item, Cursor last)
{
    bool is_negated = item[1] == '^';
    for (item += is_negated ? 2 : 1; item < last; item++) {
        bool is_member = *item == byte;
        if (*item == '%') {
            is_member = in_class(byte, *++item);
        } else if (item[1] == '-' && item + 2 < last) {
            is_member = item[0] <= byte && byte <= item[2];
            item += 2;
        }
        if (is_member)
            return !is_negated;
    }
    return is_negated;
}

/* The end of the byte, class or set at `item`. */
static Cursor single_end(Matcher *matcher, Cursor item)
{
    Cursor end = item + (*item == '%' ? 2 : 1);
    if (*item == '[') {
        end += *end == '^';
        do
            end += *end == '%' ? 2 : 1;
        while (end < matcher->pattern_end && *end != ']');
        end++;
        matcher->comparisons += end - item;
    }
    return end <= matcher->pattern_end ? end : malformed(matcher);
}

static bool single_matches(Matcher *matcher, Cursor at, Cursor item, Cursor end)
{
    matcher->comparisons += *item == '[' ? end - item : 1;
    if (at == matcher->subject_end || has_stopped(matcher))
        return false;
    return *item == '['   ? in_set(*at, item, end - 1)
           : *item == '%' ? in_class(*at, item[1])
                          : *item == '.' || *item == *at;
}

/* Each match_ function returns the end of what it matched, or NULL. */

static Cursor match_bytes(Matcher *matcher, Cursor at, Cursor bytes, Cursor end)
{
    if (end - bytes > matcher->subject_end - at)
        return NULL;
    for (; bytes < end; bytes++, at++) {
        matcher->comparisons++;
        if (*at != *bytes)
            return NULL;
    }
    return at;
}

/* %bxy */
static Cursor match_balanced(Matcher *matcher, Cursor at, Cursor item)
{
    if (item + 4 > matcher->pattern_end)
        return malformed(matcher);
    if (at == matcher->subject_end || *at != item[2])
        return NULL;
    for (gint64 open = 1; ++at < matcher->subject_end; matcher->comparisons++) {
        open += *at == item[3] ? -1 : *at == item[2];
        if (open == 0)
            return at + 1;
    }
    return NULL;
}

/* %1 */
static Cursor match_captured(Matcher *matcher, Cursor at, int index)
{
    if (index < 0 || index >= matcher->capture_count || matcher->captures[index].end == NULL)
        return malformed(matcher);
    const Capture *capture = &matcher->captures[index];
    return capture->is_position ? NULL : match_bytes(matcher, at, capture->first, capture->end);
}

/* %f[set], whose set is from `set` to `end`. */
static Cursor match_frontier(const Matcher *matcher, Cursor at, Cursor set, Cursor end)
{
    guchar before = at > matcher->subject ? at[-1] : 0;
    guchar after = at < matcher->subject_end ? *at : 0;
    return !in_set(before, set, end - 1) && in_set(after, set, end - 1) ? at : NULL;
}

/* These three match the rest of the pattern too. */

static Cursor match_opening(Matcher *matcher, Cursor at, Cursor item)
{
    if (matcher->capture_count == MAX_CAPTURES)
        return malformed(matcher);
    bool is_position = item[1] == ')';
    matcher->captures[matcher->capture_count++] =
        (Capture){at, is_position ? at : NULL, is_position};
    Cursor end = match(matcher, at, item + (is_position ? 2 : 1));
    matcher->capture_count -= end == NULL;
    return end;
}

static Cursor match_closing(Matcher *matcher, Cursor at, Cursor item)
{
    int open = matcher->capture_count - 1;
    while (open >= 0 && matcher->captures[open].end != NULL)
        open--;
    if (open < 0)
        return malformed(matcher);
    matcher->captures[open].end = at;
    Cursor end = match(matcher, at, item + 1);
    if (end == NULL)
        matcher->captures[open].end = NULL;
    return end;
}

/* A single that matches at `at`, and is followed by one of * + -. */
static Cursor match_repeated(Matcher *matcher, Cursor at, Cursor item, Cursor suffix)
{
    Cursor end = NULL;
    if (*suffix == '-') {
        while ((end = match(matcher, at, suffix + 1)) == NULL &&
               single_matches(matcher, at, item, suffix))
            at++;
        return end;
    }
    Cursor least = at + (*suffix == '+');
    for (at++; single_matches(matcher, at, item, suffix);)
        at++;
    while ((end = match(matcher, at, suffix + 1)) == NULL && at > least && !has_stopped(matcher))
        at--;
    return end;
}

static Cursor match_items(Matcher *matcher, Cursor at, Cursor item)
{
    while (at != NULL && item < matcher->pattern_end) {
        matcher->comparisons++;
        Cursor end = NULL;
        if (has_stopped(matcher))
            return NULL;
        if (*item == '(')
            return match_opening(matcher, at, item);
        if (*item == ')')
            return match_closing(matcher, at, item);
        if (*item == '$' && item + 1 == matcher->pattern_end)
            return at == matcher->subject_end ? at : NULL;
        if (*item == '%' && item[1] == 'b') {
            at = match_balanced(matcher, at, item);
            item += 4;
        } else if (*item == '%' && g_ascii_isdigit(item[1])) {
            at = match_captured(matcher, at, item[1] - '1');
            item += 2;
        } else if (*item == '%' && item[1] == 'f') {
            end = item[2] == '[' ? single_end(matcher, item + 2) : malformed(matcher);
            at = end != NULL ? match_frontier(matcher, at, item + 2, end) : NULL;
            item = end;
        } else if ((end = single_end(matcher, item)) == NULL) {
            return NULL;
        } else if (!single_matches(matcher, at, item, end)) {
            at = *end == '*' || *end == '-' || *end == '?' ? at : NULL;
            item = end + 1;
        } else if (*end == '*' || *end == '+' || *end == '-') {
            return match_repeated(matcher, at, item, end);
        } else if (*end == '?') {
            Cursor with_it = match(matcher, at + 1, end + 1);
            if (with_it != NULL)
                return with_it;
            item = end + 1;
        } else {
            at++;
            item = end;
        }
    }
    return at;
}

static Cursor match(Matcher *matcher, Cursor at, Cursor item)
{
    Cursor end =
        ++matcher->depth <= MAX_DEPTH ? match_items(matcher, at, item) : malformed(matcher);
    matcher->depth--;
    return end;
}

gint64 scg_search_comparisons(const ScgPatternSearch *search, gint64 limit)
{
    Cursor pattern = (Cursor)search->pattern;
    Matcher matcher = {.subject = (Cursor)search->subject,
                       .subject_end = (Cursor)search->subject + search->subject_size,
                       .pattern_end = pattern + search->pattern_size,
                       .limit = limit};
    Cursor last_end = NULL;
    gint64 found = 0;
    for (size_t start = search->start;
         start <= search->subject_size && found < search->matches && !has_stopped(&matcher);) {
        Cursor at = matcher.subject + start;
        matcher.capture_count = 0;
        Cursor end = search->is_plain ? match_bytes(&matcher, at, pattern, matcher.pattern_end)
                                      : match(&matcher, at, pattern);
        /* An empty match right after another does not count. */
        if (end != NULL && end != last_end) {
            found++;
            last_end = end;
            start = (size_t)(end - matcher.subject);
        } else {
            start++;
        }
        if (search->is_anchored)
            break;
    }
    return matcher.comparisons;
}
