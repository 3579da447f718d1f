scg_library(gateway scg_derived scg_formats scg_game scg_lang scg_service scg_skeleton scg_tournament scg_value
    PkgConfig::cmark PkgConfig::microhttpd)
scg_program(scg-gateway scg_gateway)
add_subdirectory(web)

# routes/NAME.c defines `scg_routes_NAME`; the table of routes is made from the file names.
file(GLOB routes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} routes/*.c)
list(TRANSFORM routes REPLACE "routes/(.*)\\.c" "ROUTES(\\1)\n" OUTPUT_VARIABLE lines)
string(CONCAT table ${lines} "")
file(CONFIGURE OUTPUT route_list.inc CONTENT "${table}")
target_sources(scg_gateway PRIVATE ${routes})
target_include_directories(scg_gateway PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
