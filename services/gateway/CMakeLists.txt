scg_library(gateway scg_derived scg_lang scg_service scg_value PkgConfig::microhttpd)
file(GLOB routes CONFIGURE_DEPENDS routes/*.c)
target_sources(scg_gateway PRIVATE ${routes})
scg_program(scg-gateway scg_gateway)
