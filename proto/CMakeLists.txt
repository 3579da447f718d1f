find_program(PROTOC_C protoc-c REQUIRED)

file(GLOB definitions CONFIGURE_DEPENDS *.proto)
set(sources ${definitions})
list(TRANSFORM sources REPLACE ".*/(.*)\\.proto" "${CMAKE_CURRENT_BINARY_DIR}/\\1.pb-c.c")
set(headers ${sources})
list(TRANSFORM headers REPLACE "c$" "h")

add_custom_command(OUTPUT ${sources} ${headers} DEPENDS ${definitions}
    COMMAND ${PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --c_out=. ${definitions})

add_library(scg_proto STATIC ${sources})
target_include_directories(scg_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(scg_proto PUBLIC PkgConfig::protobuf)
