#include "cli/tools/simulation/known_claims.h"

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

static bool pose(ScgKnownClaims *known_claims, const ScgDesign *design, guint index, GError **error)
{
    static const char *const names[] = {"index", "truth", "moves", "lucky"};
    bool truth = index % 2 == 0;
    ScgValue *fields[] = {scg_value_int(index), scg_value_bool(truth),
                          scg_value_int(SCG_KNOWN_CLAIM_MOVES),
                          scg_value_int(MAX(1, SCG_KNOWN_CLAIM_MOVES / 100 * design->luck))};
    g_autoptr(ScgValue) given = scg_value_record(names, fields, G_N_ELEMENTS(names));
    known_claims->at[index] = (ScgKnownClaim){
        .params = scg_family_bind(known_claims->family, given, true, NULL, error),
        .right_side = truth ? SCG_VERIFIER : SCG_FALSIFIER,
        /* Evenly through the pool, from its first claim. */
        .targeted = design->saboteurs > 0 && index * design->targets % 100 < design->targets};
    return known_claims->at[index].params != NULL;
}

ScgKnownClaims *scg_known_claims_new(const ScgDesign *design, GError **error)
{
    ScgLab *lab = compile(error);
    if (lab == NULL)
        return NULL;
    g_autoptr(ScgKnownClaims) known_claims = g_new(ScgKnownClaims, 1);
    *known_claims = (ScgKnownClaims){.lab = lab,
                                     .family = scg_lab_family(lab, "Riddle", NULL),
                                     .at = g_new0(ScgKnownClaim, design->pool),
                                     .count = (guint)design->pool};
    for (guint index = 0; index < known_claims->count; index++)
        if (!pose(known_claims, design, index, error))
            return NULL;
    return g_steal_pointer(&known_claims);
}

void scg_known_claims_free(ScgKnownClaims *known_claims)
{
    for (guint index = 0; index < known_claims->count; index++)
        scg_value_unref(known_claims->at[index].params);
    g_free(known_claims->at);
    scg_lab_free(known_claims->lab);
    g_free(known_claims);
}

guint scg_known_claim_index(const ScgValue *params)
{
    return (guint)scg_value_as_int(scg_value_field(params, "index"));
}
