scg_library(rating scg_lang)
scg_table(scg_rating rankings)
