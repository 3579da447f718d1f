scg_library(base PkgConfig::glib PkgConfig::jansson PkgConfig::sodium m)
