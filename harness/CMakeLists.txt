add_library(poolbench_home STATIC home.c)
target_link_libraries(poolbench_home PUBLIC poolbench_support)

add_subdirectory(analysis)
