scg_library(service scg_bus scg_monitor scg_store)
