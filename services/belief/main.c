#include "belief/step.h"

static bool serve(ScgService *service, G_GNUC_UNUSED GError **error)
{
    scg_follow(service, &scg_belief_follower);
    return true;
}

int main(int argc, char **argv)
{
    return scg_service_main("belief", "Weighs the evidence on each claim.", serve, argc, argv);
}
