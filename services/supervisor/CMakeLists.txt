scg_library(supervisor scg_service PkgConfig::hiredis)

# Debian keeps PostgreSQL's server programs off the PATH.
execute_process(COMMAND pg_config --bindir OUTPUT_VARIABLE postgres_programs
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(servers.c PROPERTIES
    COMPILE_DEFINITIONS SCG_POSTGRES_PROGRAMS="${postgres_programs}")
