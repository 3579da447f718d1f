# Adds each folder under `parent` that has a CMakeLists.txt.
function(scg_add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list ${lists})
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# scg_library(NAME DEPENDENCY...): the library scg_NAME, from this folder's sources but main.c.
# Its headers are included as "FOLDER/header.h".
function(scg_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(scg_${name} STATIC ${sources})
    target_include_directories(scg_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
    target_link_libraries(scg_${name} PUBLIC ${ARGN})
    set_property(GLOBAL APPEND PROPERTY SCG_LIBRARIES scg_${name})
endfunction()

# scg_program(NAME LIBRARY): the installed program NAME, from this folder's main.c.
function(scg_program name library)
    add_executable(${name} main.c)
    target_link_libraries(${name} PRIVATE ${library})
    install(TARGETS ${name})
endfunction()

# scg_share(FOLDER NAME): FOLDER becomes share/scg/NAME, in the build tree and when installed.
function(scg_share folder name)
    file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/scg)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${CMAKE_BINARY_DIR}/share/scg/${name} SYMBOLIC)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION share/scg/${name})
endfunction()

# scg_table(TARGET FOLDER): adds FOLDER's sources to TARGET, and writes FOLDER.inc, which has a line
# ENTRY(NAME) for each FOLDER/NAME.c. So adding a file is all that it takes to extend a table.
function(scg_table target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.c)
    list(TRANSFORM sources REPLACE ".*/(.*)\\.c" "ENTRY(\\1)\n" OUTPUT_VARIABLE lines)
    string(CONCAT table ${lines} "")
    file(CONFIGURE OUTPUT ${folder}.inc CONTENT "${table}")
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
