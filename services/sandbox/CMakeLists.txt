# The system call filter forbids what sanitizers need, so their tree uses the plain build's program.
if(SCG_SANITIZE)
    file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build/bin/scg-sandbox
        ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/scg-sandbox SYMBOLIC)
    return()
endif()

# Only this program links Lua: statically, so that internals.c can replace parts of it.
scg_may_use(scg_builtins)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(scg-sandbox ${sources} ../../common/sandbox/reply_page.c ../../common/sandbox/wire.c)
target_link_libraries(scg-sandbox PRIVATE scg_builtins ${LUA_ARCHIVE} m PkgConfig::seccomp)
target_include_directories(scg-sandbox SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
target_link_options(scg-sandbox PRIVATE LINKER:--wrap=luaH_getn,--wrap=luaT_gettm,--wrap=luaF_close)
install(TARGETS scg-sandbox)
