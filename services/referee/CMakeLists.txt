scg_library(referee scg_bus scg_play)
scg_program(scg-referee scg_referee)
