scg_library(derived scg_rating scg_service)
