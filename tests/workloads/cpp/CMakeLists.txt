# Each backend as a C++ engine uses it, for scripts/speed-targets and check-overhead. cpp_programs makes:
#   build/tests/cpp-workers/BACKEND  a worker whose players run on C++ objects; name the folder in POOLBENCH_WORKERS
#   build/tests/cpp-plain/BACKEND    a plain C++ program without the players; `stock` is `vector` without fetching ahead
set(own_pool_vector OWN_POOL)
set(own_pool_vector_keep OWN_POOL KEEPS_CAPACITY)
set(own_pool_vector_heap OWN_POOL USES_HEAP)
set(own_pool_freelist OWN_POOL KEEPS_CAPACITY USES_FREE_LISTS)

# An object of objects.cpp has a pointer to its class too, and that comes out of the stated size.
# So this takes the place of its copy in the library.
add_library(cpp_untimed OBJECT ${PROJECT_SOURCE_DIR}/workloads/trace/survivors.c)
target_compile_definitions(cpp_untimed PUBLIC OBJECT_HEADER_BYTES=24)
target_link_libraries(cpp_untimed PUBLIC poolbench::worker)

# objects.cpp takes the place of this.
set_source_files_properties(${PROJECT_SOURCE_DIR}/harness/worker/timed/calls.c PROPERTIES HEADER_FILE_ONLY ON)

function(add_plain_program name library)
    add_executable(plain_cpp_${name} plain.cpp ${PROJECT_SOURCE_DIR}/harness/worker/code_pages.c
                                     ${PROJECT_SOURCE_DIR}/harness/worker/surroundings.c)
    target_link_libraries(plain_cpp_${name} PRIVATE poolbench_support ${library})
    set_target_properties(plain_cpp_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/cpp-plain)
    poolbench_optimise(plain_cpp_${name})
    # With all the games in one program, gcc would use up its room for inlining before it reaches the destructors.
    target_compile_options(plain_cpp_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
endfunction()

add_custom_target(cpp_programs)
foreach(backend ${backends})
    poolbench_add_worker(cpp_${backend} timed_${backend} ${PROJECT_BINARY_DIR}/tests/cpp-workers)
    target_sources(worker_cpp_${backend} PRIVATE objects.cpp)
    target_link_libraries(worker_cpp_${backend} PRIVATE cpp_untimed)

    add_plain_program(${backend} timed_${backend})

    foreach(target worker_cpp_${backend} plain_cpp_${backend})
        target_compile_definitions(${target} PRIVATE ${own_pool_${backend}})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${backend})
        # The test below needs one of each kind. The rest would only make every build slower.
        if(NOT backend MATCHES "^(vector_heap|slab)$")
            set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
        add_dependencies(cpp_programs ${target})
    endforeach()
endforeach()

add_plain_program(stock timed_vector)
target_compile_definitions(plain_cpp_stock PRIVATE OWN_POOL NEVER_FETCHES_AHEAD)
set_target_properties(plain_cpp_stock PROPERTIES OUTPUT_NAME stock EXCLUDE_FROM_ALL ON)
add_dependencies(cpp_programs plain_cpp_stock)

script_test(cpp_workers same-work.sh)
