#include "strength/step.h"

static bool serve(ScgService *service, G_GNUC_UNUSED GError **error)
{
    scg_follow(service, &scg_strength_follower);
    return true;
}

int main(int argc, char **argv)
{
    return scg_service_main("strength", "Rates the scholars of each lab by their games.", serve,
                            argc, argv);
}
