scg_library(runner scg_bridge scg_service PkgConfig::seccomp)
scg_program(scg-runner scg_runner)
