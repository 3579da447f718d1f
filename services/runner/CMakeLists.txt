scg_library(runner scg_play scg_service PkgConfig::seccomp)
scg_program(scg-runner scg_runner)
