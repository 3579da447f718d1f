scg_library(monitor scg_base PkgConfig::microhttpd)
