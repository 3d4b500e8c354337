file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(poolbench_support STATIC ${support_sources})
target_include_directories(poolbench_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                    $<BUILD_INTERFACE:${AUTOPOOL_INCLUDE_DIR}>)
target_compile_definitions(poolbench_support PUBLIC _GNU_SOURCE)
target_compile_features(poolbench_support PUBLIC c_std_23)
target_link_libraries(poolbench_support PUBLIC m PkgConfig::jansson ZLIB::ZLIB ${CMAKE_DL_LIBS})

add_subdirectory(trace)

add_library(poolbench_workloads STATIC keys.c workload.c synthetic/choices.c synthetic/file.c synthetic/names.c
                                       synthetic/phases.c synthetic/schedule.c synthetic/sizing.c synthetic/trees.c
                                       synthetic/visit_steps.c)
# This is timed, whatever the build type. It is compiled once, so that every worker has the same code.
set_source_files_properties(synthetic/visit_steps.c PROPERTIES COMPILE_OPTIONS "-O3;-falign-functions=64")
target_link_libraries(poolbench_workloads PUBLIC poolbench_support poolbench_trace)

file(GLOB built_in_workloads CONFIGURE_DEPENDS *.ini)
foreach(workload ${built_in_workloads})
    configure_file(${workload} ${PROJECT_BINARY_DIR}/workloads/ COPYONLY)
endforeach()
