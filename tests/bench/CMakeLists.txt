add_executable(bench-components EXCLUDE_FROM_ALL components.c)
target_link_libraries(bench-components PRIVATE scg_builtins)
