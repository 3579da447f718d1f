/* A greedy pass, and then Edmonds' search for an augmenting path from each vertex that is left.
 * Blossoms are merged in a union-find forest, so that shrinking one costs only its own length. */
#include "tournament/matching.h"

#define NONE SCG_UNMATCHED

typedef enum { UNSEEN, EVEN, ODD } Parity; /* of the distance from the search's root */

typedef struct {
    Parity parity;
    guint before;  /* the vertex from which an alternating path arrives by an unmatched edge */
    guint blossom; /* leads to the base of the blossom that holds this vertex */
    guint64 walk;  /* the last walk towards the root that passed here */
} Vertex;

typedef struct {
    guint *mate;
    guint count;
    ScgAdjacent adjacent;
    const void *graph;
    Vertex *vertices;
    guint *evens; /* in the order in which they were found */
    guint even_count;
    guint64 walks;
} Search;

static void make_even(Search *search, guint vertex)
{
    search->vertices[vertex].parity = EVEN;
    search->evens[search->even_count++] = vertex;
}

static guint base_of(Search *search, guint vertex)
{
    Vertex *vertices = search->vertices;
    while (vertices[vertex].blossom != vertex) {
        vertices[vertex].blossom = vertices[vertices[vertex].blossom].blossom;
        vertex = vertices[vertex].blossom;
    }
    return vertex;
}

/* Where the paths from two even vertices to the root join. They take turns to step. */
static guint common_base(Search *search, guint a, guint b)
{
    guint ends[2] = {a, b};
    search->walks++;
    for (guint turn = 0;; turn ^= 1) {
        if (ends[turn] == NONE)
            continue;
        guint base = base_of(search, ends[turn]);
        if (search->vertices[base].walk == search->walks)
            return base;
        search->vertices[base].walk = search->walks;
        guint mate = search->mate[base];
        ends[turn] = mate == NONE ? NONE : search->vertices[mate].before;
    }
}

/* Lets paths run from `across` through `vertex` and on towards `base`: half of a blossom. */
static void link_half(Search *search, guint vertex, guint across, guint base, GArray *members)
{
    while (base_of(search, vertex) != base) {
        search->vertices[vertex].before = across;
        across = search->mate[vertex];
        if (search->vertices[across].parity == ODD)
            make_even(search, across);
        g_array_append_val(members, vertex);
        g_array_append_val(members, across);
        vertex = search->vertices[across].before;
    }
}

static void shrink_blossom(Search *search, guint a, guint b)
{
    guint base = common_base(search, a, b);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(guint));
    link_half(search, a, b, base, members);
    link_half(search, b, a, base, members);
    for (guint i = 0; i < members->len; i++)
        search->vertices[base_of(search, g_array_index(members, guint, i))].blossom = base;
}

static void flip_path(Search *search, guint end)
{
    while (end != NONE) {
        guint before = search->vertices[end].before;
        guint next = search->mate[before];
        search->mate[end] = before;
        search->mate[before] = end;
        end = next;
    }
}

/* Follows the edge, if there is one, from an even vertex. True if that completed a path. */
static bool follow(Search *search, guint from, guint to)
{
    Vertex *target = &search->vertices[to];
    if (target->parity == ODD || base_of(search, from) == base_of(search, to) ||
        !search->adjacent(from, to, search->graph))
        return false;
    if (target->parity == EVEN) {
        shrink_blossom(search, from, to);
        return false;
    }
    target->parity = ODD;
    target->before = from;
    if (search->mate[to] == NONE) {
        flip_path(search, to);
        return true;
    }
    make_even(search, search->mate[to]);
    return false;
}

static bool augment(Search *search, guint root)
{
    for (guint i = 0; i < search->count; i++)
        search->vertices[i] = (Vertex){.before = NONE, .blossom = i};
    search->even_count = 0;
    make_even(search, root);
    for (guint next = 0; next < search->even_count; next++) {
        guint from = search->evens[next];
        for (guint gap = 1; gap <= from || from + gap < search->count; gap++)
            if ((gap <= from && follow(search, from, from - gap)) ||
                (from + gap < search->count && follow(search, from, from + gap)))
                return true;
    }
    return false;
}

/* Returns how many are left unmatched. */
static guint match_greedily(Search *search)
{
    guint *mate = search->mate;
    guint left = 0;
    for (guint a = 0; a < search->count; a++) {
        for (guint b = a + 1; b < search->count && mate[a] == NONE; b++) {
            if (mate[b] == NONE && search->adjacent(a, b, search->graph)) {
                mate[a] = b;
                mate[b] = a;
            }
        }
        left += mate[a] == NONE;
    }
    return left;
}

void scg_matching_grow(guint *mate, guint count, ScgAdjacent adjacent, const void *graph)
{
    g_autofree Vertex *vertices = g_new(Vertex, count);
    g_autofree guint *evens = g_new(guint, count);
    Search search = {mate, count, adjacent, graph, vertices, evens, 0, 0};
    /* A vertex from which no path starts now is on none later, so each is tried once. */
    guint untried = match_greedily(&search);
    for (guint root = 0; root < count && untried >= 2; root++)
        if (mate[root] == NONE)
            untried -= augment(&search, root) ? 2 : 1;
}
