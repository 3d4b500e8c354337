find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET GLOBAL cmocka>=1.1.5)
if(cmocka_VERSION VERSION_GREATER_EQUAL 2) # which deprecates assert_in_range, for calls that version 1 lacks
    target_compile_options(PkgConfig::cmocka INTERFACE -Wno-deprecated-declarations)
endif()

# unit_test(NAME SOURCE LIBRARY...): a cmocka program. It runs in its source folder.
function(unit_test name source)
    add_executable(test_${name} ${source})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(test_${name} PRIVATE PkgConfig::cmocka ${ARGN})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS unit)
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS test_${name})
endfunction()

# script_test(NAME SCRIPT ARGUMENT...): a shell script that sources tests/lib.sh.
function(script_test name script)
    add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "SOURCE_DIR=${PROJECT_SOURCE_DIR};BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

# fuzz_target(NAME SOURCE LIBRARY...): a program with POOLBENCH_SANITIZE=fuzzer-no-link,..., else only compiled.
function(fuzz_target name source)
    if(POOLBENCH_SANITIZE MATCHES fuzzer)
        add_executable(fuzz_${name} ${source})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    else()
        add_library(fuzz_${name} OBJECT ${source})
    endif()
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

add_subdirectory(library)
add_subdirectory(packaging)
add_subdirectory(platforms)
if(POOLBENCH_TOOL)
    set(CMAKE_C_STANDARD 23)
    add_subdirectory(analysis)
    add_subdirectory(engine)
    add_subdirectory(harness)
    add_subdirectory(recorder)
    add_subdirectory(trace)
    add_subdirectory(workloads)
endif()

get_property(unit_tests GLOBAL PROPERTY POOLBENCH_UNIT_TESTS)
add_custom_target(unit_tests)
if(unit_tests)
    add_dependencies(unit_tests ${unit_tests})
endif()
