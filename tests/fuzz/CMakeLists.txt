# scg_fuzzer(NAME LIBRARY SEED_PATTERN): fuzz_NAME.c, run by the target `fuzz`.
set(SCG_FUZZ_RUNS 30000 CACHE STRING "How many inputs each fuzzer tries")
add_custom_target(fuzz)

function(scg_fuzzer name library pattern)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE ${library})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    file(GLOB seeds CONFIGURE_DEPENDS ${pattern})
    list(JOIN seeds "," seeds)
    add_custom_target(run_fuzz_${name} USES_TERMINAL
        COMMAND ${CMAKE_COMMAND} -E env G_SLICE=always-malloc G_DEBUG=fatal-warnings
            $<TARGET_FILE:fuzz_${name}> -seed=1 -runs=${SCG_FUZZ_RUNS} -max_len=4096 -timeout=60
            -verbosity=0 -print_funcs=0 -print_final_stats=1 -seed_inputs=${seeds}
        DEPENDS fuzz_${name})
    add_dependencies(fuzz run_fuzz_${name})
endfunction()

scg_fuzzer(formula scg_formats seeds/formula/*)
scg_fuzzer(graph scg_formats seeds/graph/*)
scg_fuzzer(lab scg_lang ${PROJECT_SOURCE_DIR}/config/labs/*/lab.scg)
scg_fuzzer(table scg_formats seeds/table/*)
scg_fuzzer(value scg_value seeds/value/*)
