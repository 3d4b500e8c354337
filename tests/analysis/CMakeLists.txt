add_library(simulation STATIC simulation.c)
target_link_libraries(simulation PUBLIC poolbench_analysis)
add_executable(simulate simulate.c)
target_link_libraries(simulate PRIVATE simulation)
