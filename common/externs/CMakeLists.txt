scg_library(externs scg_lang scg_bridge)
