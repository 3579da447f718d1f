scg_library(referee scg_bus scg_externs scg_monitor scg_play)
scg_program(scg-referee scg_referee)
