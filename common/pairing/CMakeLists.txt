scg_library(pairing scg_base)
