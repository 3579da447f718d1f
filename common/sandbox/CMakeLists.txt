scg_library(sandbox scg_value scg_lang)
