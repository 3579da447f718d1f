/* paths.h - where scg's other files are. The build tree and an installation have one layout. */
#pragma once

/* The program `name`, beside the running one. Free it with g_free. */
char *scg_path_program(const char *name);
/* The folder `name` ("labs", "migrations") under ../share/scg. Free it with g_free. */
char *scg_path_shared(const char *name);
