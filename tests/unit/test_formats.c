/* Files as people save them: each reads as the clean one does, or is refused with its cause. */
#include <string.h>

#include "formats/read.h"
#include "formats/table.h"
#include "values.h"

#define CHAIN "{'edges':[[0,1],[1,2]],'nodes':3}"
#define BOTH_WAYS "{'edges':[[0,1],[1,0],[1,2],[2,1]],'nodes':3}"
#define WEIGHTED "{'edges':[[0,1,5],[1,2,-1]],'nodes':3}"
#define CLAUSES "{'clauses':[[1,-2],[2]],'variables':2}"

typedef struct {
    const char *text;
    const char *expected; /* the canonical text, or part of the error */
    const char *columns;
} File;

static ScgReading *read_file(const File *file, ScgKind kind, GError **error)
{
    return scg_read_value(file->text, strlen(file->text), scg_type_basic(kind), file->columns, NULL,
                          error);
}

static void check_files(const File *files, size_t count, ScgKind kind)
{
    for (const File *file = files; file < files + count; file++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScgReading) reading = read_file(file, kind, &error);
        if (error != NULL)
            assert_contains(error->message, file->expected);
        else
            assert_value(reading->value, file->expected);
    }
}

static void edge_lists_read_alike(G_GNUC_UNUSED void **state)
{
    static const char *const TEXTS[] = {
        "0 1\n1 2\n",
        "10 100\n9 10\n9 10",
        "\xef\xbb\xbf# note\r\n\r\n1\t2\r\n2   3\r\n",
        "1;2;0,5\r2;3;1,5\r;;\r",
        "1 2 0,5\n2 3 1,5\n",
        "1 2 {'weight': 1, 'kind': 2}\n2 3 {'weight': 1, 'kind': 2}\n",
        "1,2.0\n2,3.0\n",
        "a|b\nb|c\n",
        "\"a, A\",b\n b , \"c \"\"C\"\"\"\n",
        "Source,Target\na,b\nSource,Target\nb,c\n",
        "id,to_id,from_id\n7,b,a\n8,c,b\n",
        "citing cited\n1 2\n2 3\n",
        "who,whom,times\na,b,1\nb,c,2\n",
        "user,target\na,b\nb,c\n",
        "source t\nt u\n",
        "My \"best\" graph,,\n,,\nfrom,to\na,b\nb,c\n",
        "Links from page to page\nfrom to\na b\nb c\n",
        "A graph of mine\n1 2\n2 3\n",
        "sep=;\na;b\nb;c\n",
        "%%MatrixMarket matrix coordinate real general\n% note\n3 3 2\n1 2 0.5\n2 3 7\n",
        "*Network x\n*vertices 3\n1 \"z z\" 0.1\n*Arcs\n1 2 4\n*Arcslist\n2 3\n*Edges\n",
        "c note\np sp 3 2\na 1 2 9\na 2 3 9\n",
        "{\"nodes\": 3, \"edges\": [[1, 2], [0, 1]]}",
        "[[\"b\", \"c\"], [\"a\", \"b\"]]",
        "{\"links\": [{\"source\": 1, \"target\": 2}, {\"source\": 2, \"target\": 3}]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
        check_files(&(File){TEXTS[i], CHAIN, NULL}, 1, SCG_KIND_DIGRAPH);
}

static void directions_and_weights(G_GNUC_UNUSED void **state)
{
    static const File DIRECTED[] = {
        {"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", BOTH_WAYS, NULL},
        {"*Vertices 3\n*Edges\n1 2\n2 3\n", BOTH_WAYS, NULL},
        {"b a\nc b\n", CHAIN, "2,1"},
        {"Title\nW,Boss,Staff\n5,a,b\n-1.0,b,c\n", WEIGHTED, "boss,STAFF,w"},
    };
    static const File UNDIRECTED[] = {
        {"3 2 \n2 1 5\n2 3 -1\n", WEIGHTED, NULL},
        {"2 1 5\n2 3 -1\n", CHAIN, NULL},
        {"2 1 5\n2 3 -1\n", WEIGHTED, "1,2,3"},
        {"p edge 3 2\ne 2 1\ne 2 3\n", CHAIN, NULL},
        {"a b 1\nb a 2\n", "line 2: the edge from \"a\" to \"b\" weighs 2, but 1 on line 1",
         "1,2,3"},
    };
    check_files(DIRECTED, G_N_ELEMENTS(DIRECTED), SCG_KIND_DIGRAPH);
    check_files(UNDIRECTED, G_N_ELEMENTS(UNDIRECTED), SCG_KIND_GRAPH);
}

static void bad_graphs_are_refused(G_GNUC_UNUSED void **state)
{
    static const File FILES[] = {
        {"", "no edges", NULL},
        {"a b\nb a\n", "has a cycle", NULL},
        {"a b\nb c\nd\n", "line 3: column 2 is empty", NULL},
        {"a,b\n\"b,c\nc,d\n", "line 2: a quote is never closed", NULL},
        {"a b\nb \xe9\n", "line 2: the file is not UTF-8", NULL},
        {"\xff\xfex", "UTF-16", NULL},
        {"\x1f\x8b", "gunzip", NULL},
        {"a b\nb \x1b[0m\n", "line 2: \"\\u001b[0m\" has a control character", NULL},
        {"1,2\n2,3\n#N/A,3\n", "line 3: \"#N/A\" is a missing number", NULL},
        {"1,2\n2,3\nTotal,5\n", "line 3: \"Total\" looks like a footer", NULL},
        {"Who likes whom\na b\nb c\nc d\n", "line 1 has 3 fields", NULL},
        {"a -> b\nb -> c\n", "name the columns (1,3)", NULL},
        {"3 3\n1 2 1\n2 3 1\n", "promises 3 edges, but 2 follow", NULL},
        {"3 4\n1 2\n2 3\n1 3\n1 2\n", "line 1 could count the nodes and edges", NULL},
        {"*Vertices 20000000\n*Arcs\n1 2\n", "may have 100029 nodes, not 20000000", NULL},
        {"{\"nodes\": 2e7, \"edges\": []}", "nodes, not 20000000", NULL},
        {"*Vertices 2\n*Arcs\n1 3\n", "line 3: \"3\" is not a node from 1 to 2", NULL},
        {"%%MatrixMarket matrix coordinate real general\n2 3 0\n", "square", NULL},
        {"digraph g {\n a -> b\n}\n", "export an edge list", NULL},
        {"{\"nodes\": [1], \"edges\": [[1, 2]]}", "at edges[0]", NULL},
        {"a b 0.5\n", "line 1: \"0.5\" is not an integer weight", "1,2,3"},
        {"from,to\na,b\n", "no column is headed \"x\"", "x,to"},
    };
    check_files(FILES, G_N_ELEMENTS(FILES), SCG_KIND_DAG);
}

static void names_and_summary(G_GNUC_UNUSED void **state)
{
    g_autoptr(ScgReading) named =
        read_file(&(File){.text = "from,to\nbo,Al\nAl,al\n"}, SCG_KIND_DIGRAPH, NULL);
    g_autofree char *names = g_strjoinv(" ", named->names);
    assert_string_equal(names, "Al al bo");
    assert_string_equal(named->summary, "edge list, 3 nodes, 2 edges, a heading, columns 1,2; "
                                        "note that \"Al\" and \"al\" are two nodes");
    g_autoptr(ScgReading) numbered = read_file(&(File){.text = "1 0\n"}, SCG_KIND_DIGRAPH, NULL);
    assert_null(numbered->names);
}

static void limits_can_be_raised(G_GNUC_UNUSED void **state)
{
    const char *text = "a b\nb c\n";
    const ScgType *type = scg_type_basic(SCG_KIND_DIGRAPH);
    g_autoptr(GError) edges = NULL;
    g_autoptr(GError) bytes = NULL;
    ScgReadLimits limits = {.max_edges = 1};
    assert_null(scg_read_value(text, strlen(text), type, NULL, &limits, &edges));
    assert_contains(edges->message, "raise SCG_MAX_EDGES");
    assert_false(scg_read_allows(NULL, SCG_READ_DEFAULT_MAX_BYTES + 1, &bytes));
    assert_contains(bytes->message, "raise SCG_MAX_FILE_MB");

    g_setenv("SCG_MAX_EDGES", "2", TRUE);
    assert_true(scg_read_limits_from_environment(&limits, NULL));
    g_autoptr(ScgReading) reading = scg_read_value(text, strlen(text), type, NULL, &limits, NULL);
    assert_value(reading->value, CHAIN);
    g_setenv("SCG_MAX_EDGES", "many", TRUE);
    assert_false(scg_read_limits_from_environment(&limits, NULL));
}

static void formulas(G_GNUC_UNUSED void **state)
{
    static const File CNFS[] = {
        {"c note\r\np cnf 2  2 \r\n 2 0 1\r\n-2 0\r\n%\r\n0\r\n", CLAUSES, NULL},
        {"p cnf 1 9\n1 -2 0\n2 0\n", CLAUSES, NULL},
        {"p cnf 2 2\n1 -2 0\n2", CLAUSES, NULL},
        {"p cnf 2 3\n1 -2 0\n2", "line 3: the last clause does not end in 0", NULL},
        {"1 2 0\n", "line 1: \"1\" comes before the header", NULL},
        {"p cnf 2 1\n1 x 0\n", "line 2: \"x\" is not a literal", NULL},
        {"p cnf 1 1\na 1 0\n1 0\n", "this file is a qbf", NULL},
    };
    static const File QBFS[] = {
        {"p cnf 2 1\na 1 0\n1 2 0\n",
         "{'clauses':[[1,2]],'prefix':[['exists',[2]],['forall',[1]]],'variables':2}", NULL},
        {"p cnf 5000000 0", "variables, not 5000000", NULL},
        {"p cnf 1 1\n5000000 0", "variables, not 5000000", NULL},
        {"{\"variables\": 5000000, \"clauses\": []}", "variables, not 5000000", NULL},
        {"p cnf 0 0", "{'clauses':[],'prefix':[],'variables':0}", NULL},
        {"p cnf 1 1\n1 0\ne 1 0\n", "line 3: a quantifier comes after a clause", NULL},
    };
    check_files(CNFS, G_N_ELEMENTS(CNFS), SCG_KIND_CNF);
    check_files(QBFS, G_N_ELEMENTS(QBFS), SCG_KIND_QBF);
}

static ScgTable *read_table(const char *text, GError **error)
{
    return scg_table_read(text, strlen(text), (const char *[]){"name|student", NULL}, error);
}

static void tables_read_alike(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        size_t line;
    } TABLES[] = {
        {"name\nAda L\n", 2},
        {"\xef\xbb\xbfGroup;STUDENT\r\n1,5;\"Ada L\"\r\n;\r\n", 2},
        {"Name list, spring\n\nnote\t Name \r\"two\nlines\"\tAda L\xc2\xa0", 4},
        {"name group\n\"Ada L\" 1\n", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(ScgTable) table = read_table(TABLES[i].text, &error);
        assert_no_error(error);
        assert_int_equal(scg_table_row_count(table), 1);
        assert_string_equal(scg_table_cell(table, 0, scg_table_column(table, "name|student")),
                            "Ada L");
        assert_string_equal(scg_table_cell(table, 0, scg_table_column(table, "absent")), "");
        assert_int_equal(scg_table_line(table, 0), TABLES[i].line);
    }
}

static void bad_tables_are_refused(G_GNUC_UNUSED void **state)
{
    static const File FILES[] = {
        {"who\nAda\n", "no column is headed \"name\" or \"student\"", NULL},
        {"name,Name\na,b\n", "heads two columns", NULL},
        {"name\nL, Ada\n", "line 2: the row has 2 fields", NULL},
        {"name\n\"Ada\" L\n", "line 2: a quote is out of place", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_table(FILES[i].text, &error));
        assert_contains(error->message, FILES[i].expected);
    }
}

static void written_fields_stay_text_and_read_back(G_GNUC_UNUSED void **state)
{
    static const char *const FIELDS[] = {"=1+1", "'=x", "-a,b", "say \"x\"\ny", "# 1", "'tis"};
    g_autoptr(GString) out = g_string_new("name\n");
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        scg_csv_append_field(out, FIELDS[i]);
        g_string_append_c(out, '\n');
    }
    assert_contains(out->str, "\n'=1+1\n''=x\n\"'-a,b\"\n");
    g_autoptr(ScgTable) table = read_table(out->str, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        assert_string_equal(scg_table_cell(table, i, 0), FIELDS[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_lists_read_alike),
        cmocka_unit_test(directions_and_weights),
        cmocka_unit_test(bad_graphs_are_refused),
        cmocka_unit_test(names_and_summary),
        cmocka_unit_test(limits_can_be_raised),
        cmocka_unit_test(formulas),
        cmocka_unit_test(tables_read_alike),
        cmocka_unit_test(bad_tables_are_refused),
        cmocka_unit_test(written_fields_stay_text_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
