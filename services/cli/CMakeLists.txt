# commands/NAME.c defines `scg_command_NAME`; the table of commands is made from the file names.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "COMMAND(\\1)\n" OUTPUT_VARIABLE lines)
string(CONCAT table ${lines} "")
file(CONFIGURE OUTPUT command_list.inc CONTENT "${table}")

# The command line plays, reads, rates and supervises: it uses every common library.
get_property(common GLOBAL PROPERTY SCG_LIBRARIES)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(scg ${sources})
target_include_directories(scg PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(scg PRIVATE ${common} PkgConfig::curl PkgConfig::hiredis)
install(TARGETS scg)
scg_share(config/labs labs)
