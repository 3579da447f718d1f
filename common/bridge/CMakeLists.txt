scg_library(bridge scg_base)

add_executable(scg-keeper keeper/main.c)
target_link_libraries(scg-keeper PRIVATE scg_bridge)
install(TARGETS scg-keeper)
