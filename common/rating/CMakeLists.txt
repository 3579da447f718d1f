scg_library(rating scg_base)
