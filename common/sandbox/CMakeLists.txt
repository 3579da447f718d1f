scg_library(sandbox scg_value scg_lang)

# Only this program links Lua.
file(GLOB child_sources CONFIGURE_DEPENDS child/*.c)
add_executable(scg-sandbox ${child_sources} tray.c wire.c)
target_link_libraries(scg-sandbox PRIVATE scg_builtins PkgConfig::lua PkgConfig::seccomp)
install(TARGETS scg-sandbox)
