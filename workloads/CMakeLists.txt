add_library(poolbench_support STATIC support/mapped.c support/problem.c support/quantity.c)
target_include_directories(poolbench_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                    $<BUILD_INTERFACE:${AUTOPOOL_INCLUDE_DIR}>)
target_compile_definitions(poolbench_support PUBLIC _GNU_SOURCE)
target_link_libraries(poolbench_support PUBLIC m)

add_subdirectory(trace)
