# These need only the C and C++ libraries, so that they run on every target.
function(heap_test name source)
    add_executable(test_heap_${name} ${source})
    target_include_directories(test_heap_${name} PRIVATE ${AUTOPOOL_SOURCE_ROOT})
    target_link_libraries(test_heap_${name} PRIVATE autopool::heap)
    add_test(NAME heap_${name} COMMAND test_heap_${name})
    set_tests_properties(heap_${name} PROPERTIES LABELS unit)
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS test_heap_${name})
endfunction()

foreach(standard 11 17)
    heap_test(operators_${standard} operators.cpp)
    set_target_properties(test_heap_operators_${standard} PROPERTIES CXX_STANDARD ${standard})
endforeach()
