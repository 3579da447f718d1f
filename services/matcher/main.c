#include "matcher/matcher.h"

int main(int argc, char **argv)
{
    return scg_service_main("matcher",
                            "Pairs scholars, hands their matches to workers and stores the games.",
                            scg_matcher_serve, argc, argv);
}
