scg_library(service scg_bus scg_store)
