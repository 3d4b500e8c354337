unit_test(workload_file test_file.c poolbench_workloads)
unit_test(quantity test_quantity.c poolbench_support)

# The player on the checked build, which aborts at any misuse.
add_library(checked_player OBJECT ${PROJECT_SOURCE_DIR}/workloads/synthetic/play.c)
target_link_libraries(checked_player PUBLIC poolbench_workloads autopool::slab_checked)
unit_test(workload_play test_play.c checked_player)
fuzz_target(workload fuzz.c checked_player)
