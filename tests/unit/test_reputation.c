#include "base/random.h"
#include "belief/ladder.h"
#include "check.h"
#include "rating/suspicion.h"

#include <math.h>

enum { CLAIMS = 24 };

typedef struct {
    gint64 n, q;
} Params;

static ScgLab *compile_lab(void)
{
    static const char text[] = "claim C(n in nat, q in nat) = q < 100\n"
                               "    stronger n = other.n and q > other.q\n"
                               "    distance q - other.q\n";
    ScgSource *source = scg_source_new("climb");
    assert_true(scg_source_add_file(source, "lab.scg", text, strlen(text), NULL));
    g_autoptr(GPtrArray) problems = scg_problems_new();
    ScgLab *lab = scg_lab_compile(source, problems);
    assert_non_null(lab);
    return lab;
}

/* The oracle knows that a record is a running maximum. */
static void check_rung(const ScgLadder *ladder, const Params *claims, guint index)
{
    gint64 best_before = -1, best = -1;
    for (guint i = 0; i < scg_ladder_length(ladder); i++) {
        if (claims[i].n == claims[index].n) {
            best = MAX(best, claims[i].q);
            best_before = i < index ? best : best_before;
        }
    }
    ScgRung rung = scg_ladder_at(ladder, index);
    assert_int_equal(rung.was_record, claims[index].q > best_before);
    assert_int_equal(rung.stands, claims[index].q == best);
    if (rung.was_record && best_before >= 0)
        assert_near(rung.distance, (double)(claims[index].q - best_before), 0);
    else
        assert_true(isnan(rung.distance));
}

static void records_survive_the_rewriting_of_history(G_GNUC_UNUSED void **state)
{
    g_autoptr(ScgLab) lab = compile_lab();
    g_autoptr(ScgLadder) ladder = scg_ladder_new();
    ScgRandom random = {6};
    Params claims[CLAIMS] = {0};
    for (int round = 0; round < 200; round++) {
        scg_ladder_cut(ladder, (guint)scg_random_below(&random, CLAIMS));
        for (guint i = scg_ladder_length(ladder); i < CLAIMS; i++) {
            claims[i] = (Params){(gint64)scg_random_below(&random, 3),
                                 (gint64)(scg_random_below(&random, 50) * CLAIMS + i)};
            ScgValue *fields[] = {scg_value_int(claims[i].n), scg_value_int(claims[i].q)};
            scg_ladder_add(ladder, "id",
                           (ScgOrdered){scg_lab_family_at(lab, 0),
                                        scg_value_record((const char *[]){"n", "q"}, fields, 2)});
        }
        for (guint i = 0; i < CLAIMS; i++)
            check_rung(ladder, claims, i);
    }
}

enum { FEW = 4, UNMET = -1 };

/* faults[i][j] are those of i in ten encounters with j. */
static GArray *suspicions_among(const int faults[FEW][FEW], const double strengths[FEW])
{
    ScgOpposition rows[FEW * FEW];
    size_t count = 0;
    for (guint i = 0; i < FEW; i++)
        for (guint j = 0; j < FEW; j++)
            if (faults[i][j] != UNMET)
                rows[count++] = (ScgOpposition){i, j, faults[i][j], 10, strengths[j]};
    return scg_find_suspicions(rows, count);
}

static void the_chance_is_fishers(G_GNUC_UNUSED void **state)
{
    const int faults[FEW][FEW] = {
        {UNMET, 9, 1, 10}, {0, UNMET, 1, 0}, {0, 1, UNMET, 0}, {9, 9, 9, UNMET}};
    g_autoptr(GArray) found = suspicions_among(faults, (double[]){0.3, 0.8, 0.9, 0.2});
    assert_int_equal(found->len, 1);
    const ScgSuspicion *suspicion = &g_array_index(found, ScgSuspicion, 0);
    assert_int_equal(suspicion->row, 0);
    /* Of the C(20, 10) ways to place ten faults, one puts all here and 100 put nine. */
    assert_near(suspicion->chance, 101.0 / 184756, 1e-12);
    assert_int_equal(suspicion->encounters, 10);
}

static void losing_to_the_only_expert_is_no_cause(G_GNUC_UNUSED void **state)
{
    const int faults[FEW][FEW] = {
        {UNMET, 10, 0, 0}, {0, UNMET, 0, 0}, {1, 10, UNMET, 0}, {1, 10, 1, UNMET}};
    g_autoptr(GArray) found = suspicions_among(faults, (double[]){0.4, 1, 0.3, 0.1});
    assert_int_equal(found->len, 0);
}

static void the_faultless_are_a_yardstick_only_once_tested(G_GNUC_UNUSED void **state)
{
    const double strengths[FEW] = {0, 1, 1, 1};
    const int untested[FEW][FEW] = {
        {UNMET, 10, 0, 0}, {0, UNMET, UNMET, UNMET}, {0, UNMET, UNMET, 0}, {0, UNMET, 0, UNMET}};
    g_autoptr(GArray) none = suspicions_among(untested, strengths);
    assert_int_equal(none->len, 0);
    const int tested[FEW][FEW] = {
        {UNMET, 10, 0, 0}, {0, UNMET, 0, 0}, {0, 0, UNMET, 0}, {0, 0, 0, UNMET}};
    g_autoptr(GArray) one = suspicions_among(tested, strengths);
    assert_int_equal(one->len, 1);
}

static void honest_crowds_are_seldom_named(G_GNUC_UNUSED void **state)
{
    enum { SCHOLARS = 16, ENCOUNTERS = 20, CROWDS = 200 };
    ScgRandom random = {7};
    guint named = 0;
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        double skills[SCHOLARS];
        for (int i = 0; i < SCHOLARS; i++)
            skills[i] = scg_random_unit(&random);
        ScgOpposition rows[SCHOLARS * SCHOLARS];
        size_t count = 0;
        for (guint pair = 0; pair < SCHOLARS * SCHOLARS; pair++) {
            guint i = pair / SCHOLARS, j = pair % SCHOLARS;
            ScgOpposition row = {i, j, 0, ENCOUNTERS, skills[j]};
            for (int encounter = 0; encounter < ENCOUNTERS; encounter++)
                row.faults += scg_random_unit(&random) < (1 - skills[i]) * skills[j];
            if (i != j)
                rows[count++] = row;
        }
        g_autoptr(GArray) found = scg_find_suspicions(rows, count);
        named += found->len;
    }
    assert_in_range(named, 0, CROWDS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_survive_the_rewriting_of_history),
        cmocka_unit_test(the_chance_is_fishers),
        cmocka_unit_test(losing_to_the_only_expert_is_no_cause),
        cmocka_unit_test(the_faultless_are_a_yardstick_only_once_tested),
        cmocka_unit_test(honest_crowds_are_seldom_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
