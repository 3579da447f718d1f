/* serve.h - the child's loop: one reply for each request. */
#pragma once

/* Ends the process when the parent hangs up, or when it cannot be confined. */
_Noreturn void scg_serve(void);
