add_library(poolbench_home STATIC home.c lists.c process.c shell.c)
target_link_libraries(poolbench_home PUBLIC poolbench_support)

# All that follows from a run's folder.
file(GLOB analysis_sources CONFIGURE_DEPENDS run/*.c stats/*.c report/*.c)
add_library(poolbench_analysis STATIC ${analysis_sources})
target_link_libraries(poolbench_analysis PUBLIC poolbench_home PkgConfig::jansson
                      PRIVATE poolbench_workloads resolv ZLIB::ZLIB)

file(GLOB plot_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/plots/*.gp)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/plots)
foreach(script ${plot_scripts})
    configure_file(${script} ${PROJECT_BINARY_DIR}/plots/ COPYONLY)
endforeach()

add_subdirectory(launcher)
add_subdirectory(worker)

file(GLOB driver_sources CONFIGURE_DEPENDS cli/*.c sweep/*.c)
add_executable(poolbench ${driver_sources})
target_link_libraries(poolbench PRIVATE poolbench_analysis poolbench_workloads ZLIB::ZLIB)
target_compile_definitions(poolbench PRIVATE POOLBENCH_VERSION="${PROJECT_VERSION}" PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}"
                                             LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}"
                                             DEPENDENCY_FOLDER="${jansson_LIBDIR}")
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(poolbench poolbench-launcher poolbench-probe)
foreach(backend floor ${backends})
    add_dependencies(poolbench worker_${backend})
endforeach()
