file(GLOB launcher_sources CONFIGURE_DEPENDS *.c)
list(FILTER launcher_sources EXCLUDE REGEX "/main.c$")
add_library(poolbench_launching STATIC ${launcher_sources})
target_link_libraries(poolbench_launching PUBLIC poolbench_analysis PRIVATE ZLIB::ZLIB)

add_executable(poolbench-launcher main.c ../cli/arguments.c)
target_link_libraries(poolbench-launcher PRIVATE poolbench_launching)

# It is loaded into users' programs, so it needs nothing but the C library, and exports only what it replaces.
set(support ${PROJECT_SOURCE_DIR}/workloads/support)
add_library(poolbench-probe MODULE probe/probe.c ${support}/allocator.c ${support}/problem.c)
target_include_directories(poolbench-probe PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(poolbench-probe PRIVATE _GNU_SOURCE)
target_compile_features(poolbench-probe PRIVATE c_std_23)
target_compile_options(poolbench-probe PRIVATE -fno-sanitize=all -fvisibility=hidden)
target_link_options(poolbench-probe PRIVATE -fno-sanitize=all)
target_link_libraries(poolbench-probe PRIVATE ${CMAKE_DL_LIBS})

set_target_properties(poolbench-launcher poolbench-probe PROPERTIES PREFIX ""
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
