scg_library(formats scg_value ${CSV_LIBRARY} PkgConfig::expat PkgConfig::zlib)
