# These need only the C and C++ libraries, so that they run on every target.
function(heap_test name source)
    add_executable(test_heap_${name} ${source})
    target_include_directories(test_heap_${name} PRIVATE ${AUTOPOOL_SOURCE_ROOT})
    target_link_libraries(test_heap_${name} PRIVATE autopool::heap)
    add_test(NAME heap_${name} COMMAND test_heap_${name})
    set_tests_properties(heap_${name} PROPERTIES LABELS unit)
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS test_heap_${name})
endfunction()

foreach(standard 11 23)
    heap_test(operators_${standard} operators.cpp)
    set_target_properties(test_heap_operators_${standard} PROPERTIES CXX_STANDARD ${standard})
endforeach()

heap_test(memory memory.cpp)
heap_test(threads threads.cpp)

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING AND NOT POOLBENCH_SANITIZE)
    get_target_property(heap_sources autopool_heap SOURCES)
    heap_test(races "threads.cpp;${heap_sources}")
    target_compile_options(test_heap_races PRIVATE -fsanitize=thread -g -O1)
    target_link_options(test_heap_races PRIVATE -fsanitize=thread)

    # The library is not compiled with the sanitizer, as an installed one is not.
    heap_test(sanitized sanitized.cpp)
    target_compile_options(test_heap_sanitized PRIVATE -fsanitize=address -O0)
    target_link_options(test_heap_sanitized PRIVATE -fsanitize=address)
    foreach(mistake stale leak)
        add_test(NAME heap_sanitized_${mistake} COMMAND test_heap_sanitized ${mistake})
    endforeach()
    set_tests_properties(heap_sanitized_stale PROPERTIES PASS_REGULAR_EXPRESSION heap-use-after-free)
    set_tests_properties(heap_sanitized_leak PROPERTIES PASS_REGULAR_EXPRESSION "Direct leak of")
endif()
