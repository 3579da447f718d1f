scg_library(bus scg_base scg_proto PkgConfig::czmq)
