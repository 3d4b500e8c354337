add_library(poolbench_home STATIC home.c)
target_link_libraries(poolbench_home PUBLIC poolbench_support)

add_subdirectory(analysis)

add_library(poolbench_worker STATIC worker/main.c worker/measure.c worker/process.c worker/sample.c worker/shim.cpp
                                    worker/surroundings.c)
target_link_libraries(poolbench_worker PUBLIC poolbench_workloads benchmark::benchmark ${CMAKE_DL_LIBS})
target_compile_definitions(poolbench_worker PRIVATE BENCHMARK_LIBRARY_VERSION="${benchmark_VERSION}")
target_compile_features(poolbench_worker PRIVATE cxx_std_17)
add_library(poolbench::worker ALIAS poolbench_worker)

include(${PROJECT_SOURCE_DIR}/cmake/poolbench-worker.cmake)

add_library(poolbench_floor OBJECT floor/floor.c floor/rehearsal.c floor/slots.c ${PROJECT_SOURCE_DIR}/strategies/vector.c)
target_link_libraries(poolbench_floor PRIVATE poolbench_support)
target_compile_definitions(poolbench_floor PRIVATE AUTOPOOL_WRAPPED VECTOR_KEEPS_CAPACITY=1)
poolbench_optimise(poolbench_floor)
poolbench_add_worker(floor poolbench_floor ${PROJECT_BINARY_DIR}/workers)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_executable(poolbench ${driver_sources})
target_link_libraries(poolbench PRIVATE poolbench_analysis poolbench_workloads ZLIB::ZLIB)
target_compile_definitions(poolbench PRIVATE POOLBENCH_VERSION="${PROJECT_VERSION}" PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}"
                                             LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(poolbench worker_floor)

foreach(backend ${backends})
    poolbench_add_timed(${backend})
    poolbench_add_worker(${backend} timed_${backend} ${PROJECT_BINARY_DIR}/workers)
    add_dependencies(poolbench worker_${backend})
endforeach()
