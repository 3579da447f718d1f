scg_library(rating scg_base)
scg_table(scg_rating rankings)
