scg_library(bridge scg_base)
