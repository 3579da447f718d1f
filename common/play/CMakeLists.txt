scg_library(play scg_game scg_sandbox)
