scg_library(sandbox scg_value scg_lang)

# Only this program links Lua: statically, so that child/internals.c can replace parts of it.
file(GLOB child_sources CONFIGURE_DEPENDS child/*.c)
add_executable(scg-sandbox ${child_sources} tray.c wire.c)
target_link_libraries(scg-sandbox PRIVATE scg_builtins ${LUA_ARCHIVE} m PkgConfig::seccomp)
target_include_directories(scg-sandbox SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
target_link_options(scg-sandbox PRIVATE LINKER:--wrap=luaH_getn,--wrap=luaT_gettm,--wrap=luaF_close)
install(TARGETS scg-sandbox)
