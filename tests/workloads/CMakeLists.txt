unit_test(workload_file test_file.c poolbench_workloads)
unit_test(quantity test_quantity.c poolbench_support)

# The player on the checked build, which aborts at any misuse.
file(GLOB player_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/synthetic/play*.c)
add_library(checked_player OBJECT ${player_sources})
target_link_libraries(checked_player PUBLIC poolbench_workloads autopool::slab_checked)
unit_test(workload_play test_play.c checked_player)
fuzz_target(workload fuzz.c checked_player)

foreach(backend slab_checked arena freelist)
    unit_test(worker_calls_${backend} test_calls.c autopool::${backend})
    target_sources(test_worker_calls_${backend} PRIVATE ${PROJECT_SOURCE_DIR}/harness/worker/timed/calls.c)
    target_compile_definitions(test_worker_calls_${backend} PRIVATE EXPECTS_REFS=$<NOT:$<STREQUAL:${backend},freelist>>)
endforeach()

unit_test(workload_schedule test_schedule.c poolbench_workloads)
unit_test(worker_figures test_figures.c poolbench_support)
target_sources(test_worker_figures PRIVATE ${PROJECT_SOURCE_DIR}/harness/worker/memory.c)
unit_test(worker_code_pages "test_code_pages.c;../../harness/worker/code_pages.c" poolbench_support)
unit_test(worker_counting test_counting.c autopool::heap poolbench_support)
target_sources(test_worker_counting PRIVATE ${PROJECT_SOURCE_DIR}/harness/worker/counting.c
                                            ${PROJECT_SOURCE_DIR}/harness/worker/timed/calls.c
                                            ${PROJECT_SOURCE_DIR}/strategies/vector.c)
target_compile_definitions(test_worker_counting PRIVATE AUTOPOOL_MALLOC_HEADER="workloads/allocation.h")
add_library(watch_new MODULE watch_new.cpp)
# A checked build never has link-time optimisation.
poolbench_add_worker(not_inlined autopool::vector_checked ${CMAKE_CURRENT_BINARY_DIR})
script_test(worker worker.sh ${POOLBENCH_SANITIZE})

add_subdirectory(cpp)
