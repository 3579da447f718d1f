scg_library(derived scg_lang scg_rating scg_service scg_tournament)
