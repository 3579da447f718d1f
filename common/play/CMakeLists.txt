scg_library(play scg_bridge scg_game scg_sandbox)
