/* scg-sandbox - runs one user's Lua for the process that started it. See sandbox/protocol.h. */
#include "confine.h"
#include "serve.h"
#include "watch.h"

#include <stdio.h>

int main(void)
{
    if (!scg_follow_parent()) {
        fputs("scg-sandbox runs avatars for scg and scg-referee, which start it themselves\n",
              stderr);
        return 2;
    }
    scg_watches_open();
    scg_serve();
}
