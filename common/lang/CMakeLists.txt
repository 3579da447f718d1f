scg_library(lang scg_builtins scg_value scg_base)
