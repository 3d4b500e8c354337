include_guard(GLOBAL)

# poolbench_add_worker(NAME LIBRARY DIRECTORY) makes the target worker_NAME, the executable DIRECTORY/NAME.
# The code that is timed is compiled anew for each, so that link-time optimisation inlines the backend into it.
function(poolbench_add_worker name library directory)
    add_executable(worker_${name} ${POOLBENCH_WORKER_SOURCES})
    target_link_libraries(worker_${name} PRIVATE poolbench_worker ${library})
    set_target_properties(worker_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${directory}
                                                    INTERPROCEDURAL_OPTIMIZATION ON POSITION_INDEPENDENT_CODE ON)
    # Only in a PIE does the address of malloc tell which library serves it.
    target_link_options(worker_${name} PRIVATE -pie)
endfunction()
