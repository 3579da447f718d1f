scg_library(game scg_lang)
