scg_library(lang scg_builtins scg_value scg_base)
# For rankings.inc.
target_include_directories(scg_lang PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/../rating)
