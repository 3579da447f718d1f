scg_library(skeleton scg_lang)
