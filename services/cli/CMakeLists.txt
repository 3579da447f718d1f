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
target_link_libraries(scg PRIVATE ${common} scg_referee scg_belief PkgConfig::curl PkgConfig::hiredis PkgConfig::zlib)
install(TARGETS scg)
scg_share(config/labs labs)
scg_share(config/demo demo)
scg_share(config/conformance conformance)
scg_share(examples examples)
scg_share(proto proto)
scg_share(config/skeletons skeletons)

# Debian keeps PostgreSQL's server programs off the PATH.
execute_process(COMMAND pg_config --bindir OUTPUT_VARIABLE postgres_programs
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(deployment/servers.c PROPERTIES
    COMPILE_DEFINITIONS SCG_POSTGRES_PROGRAMS="${postgres_programs}")
scg_share(config/starter-lab starter-lab)
