#include "cli/tools/simulation/riddles.h"

static const char LAB[] =
    "claim Solvable(moves in nat, lucky in nat) =\n"
    "    (exists opening in int[0, moves - 1]) (forall reply in int[0, moves - 1])\n"
    "    (exists answer in int[0, moves - 1]) answer < lucky\n"
    "claim Riddle(index in nat, truth in bool, moves in nat, lucky in nat) =\n"
    "    if truth then Solvable(moves, lucky) else not Solvable(moves, lucky)\n";

static ScgLab *compile(GError **error)
{
    g_autoptr(ScgSource) source = scg_source_new("simulation");
    if (!scg_source_add_file(source, "lab.scg", LAB, sizeof LAB - 1, error))
        return NULL;
    g_autofree char *bundle = scg_source_bundle(source);
    return scg_lab_from_bundle(bundle, strlen(bundle), error);
}

static bool pose(ScgRiddles *riddles, const ScgDesign *design, guint index, GError **error)
{
    static const char *const names[] = {"index", "truth", "moves", "lucky"};
    bool truth = index % 2 == 0;
    ScgValue *fields[] = {scg_value_int(index), scg_value_bool(truth),
                          scg_value_int(SCG_RIDDLE_MOVES),
                          scg_value_int(MAX(1, SCG_RIDDLE_MOVES / 100 * design->luck))};
    g_autoptr(ScgValue) given = scg_value_record(names, fields, G_N_ELEMENTS(names));
    riddles->at[index] = (ScgRiddle){
        .params = scg_family_bind(riddles->family, given, true, NULL, error),
        .right_side = truth ? SCG_VERIFIER : SCG_FALSIFIER,
        /* Evenly through the pool, from its first claim. */
        .targeted = design->saboteurs > 0 && index * design->targets % 100 < design->targets};
    return riddles->at[index].params != NULL;
}

ScgRiddles *scg_riddles_new(const ScgDesign *design, GError **error)
{
    ScgLab *lab = compile(error);
    if (lab == NULL)
        return NULL;
    g_autoptr(ScgRiddles) riddles = g_new(ScgRiddles, 1);
    *riddles = (ScgRiddles){.lab = lab,
                            .family = scg_lab_family(lab, "Riddle", NULL),
                            .at = g_new0(ScgRiddle, design->pool),
                            .count = (guint)design->pool};
    for (guint index = 0; index < riddles->count; index++)
        if (!pose(riddles, design, index, error))
            return NULL;
    return g_steal_pointer(&riddles);
}

void scg_riddles_free(ScgRiddles *riddles)
{
    for (guint index = 0; index < riddles->count; index++)
        scg_value_unref(riddles->at[index].params);
    g_free(riddles->at);
    scg_lab_free(riddles->lab);
    g_free(riddles);
}

guint scg_riddle_index(const ScgValue *params)
{
    return (guint)scg_value_as_int(scg_value_field(params, "index"));
}
