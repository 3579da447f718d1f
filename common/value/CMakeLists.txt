scg_library(value scg_base PkgConfig::gmp)
