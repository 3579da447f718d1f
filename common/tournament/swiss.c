/* A largest matching among those who have not met leaves the fewest to play a rematch. These are
 * then matched among themselves, first with whom they have met least.
 *
 * Vertices are ranks in the standings. In an odd field, the bye is one more vertex after them. */
#include "tournament/matching.h"
#include "tournament/pairing.h"

typedef struct {
    const ScgSwissField *field;
    guint fewest_byes;
    guint most_meetings; /* two who have met more often are not adjacent */
    guint *ranks;        /* of the vertices that are being matched */
    guint count;
} Graph;

static guint meetings(const Graph *graph, guint a, guint b)
{
    const ScgSwissField *field = graph->field;
    guint higher = field->standings[graph->ranks[MIN(a, b)]];
    guint lower_rank = graph->ranks[MAX(a, b)];
    if (lower_rank == field->count)
        return field->byes[higher] == graph->fewest_byes ? 0 : SCG_NEVER_MEET;
    return field->meetings(higher, field->standings[lower_rank], field->history);
}

static bool adjacent(guint a, guint b, const void *data)
{
    const Graph *graph = data;
    return meetings(graph, a, b) <= graph->most_meetings;
}

/* Narrows the graph to the ranks that have no mate, and admits their least repeated meetings.
 * False if no two of them may meet. */
static bool narrow_to_unmatched(Graph *graph, const guint *mate, guint vertices)
{
    graph->count = 0;
    for (guint rank = 0; rank < vertices; rank++)
        if (mate[rank] == SCG_UNMATCHED)
            graph->ranks[graph->count++] = rank;
    graph->most_meetings = SCG_NEVER_MEET;
    for (guint a = 0; a < graph->count; a++)
        for (guint b = a + 1; b < graph->count; b++)
            graph->most_meetings = MIN(graph->most_meetings, meetings(graph, a, b));
    return graph->most_meetings != SCG_NEVER_MEET;
}

static void match_among_themselves(const Graph *graph, guint *mate)
{
    g_autofree guint *local = g_new(guint, graph->count);
    for (guint i = 0; i < graph->count; i++)
        local[i] = SCG_UNMATCHED;
    scg_matching_grow(local, graph->count, adjacent, graph);
    for (guint i = 0; i < graph->count; i++)
        if (local[i] != SCG_UNMATCHED)
            mate[graph->ranks[i]] = graph->ranks[local[i]];
}

static void match_whole_field(Graph *graph, guint *mate, guint vertices, guint most_meetings)
{
    for (guint rank = 0; rank < vertices; rank++)
        graph->ranks[rank] = rank;
    graph->count = vertices;
    graph->most_meetings = most_meetings;
    scg_matching_grow(mate, vertices, adjacent, graph);
}

/* The lowest of those who have had the fewest. Matching may pass it on to another of them. */
static void give_bye(Graph *graph, guint *mate)
{
    const ScgSwissField *field = graph->field;
    guint chosen = 0;
    for (guint rank = 1; rank < field->count; rank++)
        if (field->byes[field->standings[rank]] <= field->byes[field->standings[chosen]])
            chosen = rank;
    graph->fewest_byes = field->byes[field->standings[chosen]];
    mate[chosen] = field->count;
    mate[field->count] = chosen;
}

static GArray *list_pairs(const ScgSwissField *field, const guint *mate)
{
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    g_autoptr(GArray) byes = g_array_new(false, false, sizeof(ScgPair));
    for (guint rank = 0; rank < field->count; rank++) {
        ScgPair pair = {field->standings[rank], SCG_BYE};
        if (mate[rank] >= field->count) {
            g_array_append_val(byes, pair);
        } else if (mate[rank] > rank) {
            pair.second = field->standings[mate[rank]];
            g_array_append_val(pairs, pair);
        }
    }
    return g_array_append_vals(pairs, byes->data, byes->len);
}

GArray *scg_pair_swiss(const ScgSwissField *field)
{
    guint vertices = field->count + field->count % 2;
    g_autofree guint *ranks = g_new(guint, field->count + 1);
    g_autofree guint *mate = g_new(guint, field->count + 1);
    for (guint rank = 0; rank <= field->count; rank++)
        mate[rank] = SCG_UNMATCHED;
    Graph graph = {.field = field, .ranks = ranks};
    if (vertices > field->count)
        give_bye(&graph, mate);

    match_whole_field(&graph, mate, vertices, 0);
    while (narrow_to_unmatched(&graph, mate, vertices))
        match_among_themselves(&graph, mate);
    /* Those still left may not meet each other, so others have to make room for them. */
    if (graph.count > 0)
        match_whole_field(&graph, mate, vertices, SCG_NEVER_MEET - 1);
    return list_pairs(field, mate);
}
