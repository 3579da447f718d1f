scg_library(builtins scg_value)
