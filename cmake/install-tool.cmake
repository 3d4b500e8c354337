# The tool's part of cmake/install.cmake. It finds its files beside its executable, so bin/ has only a link.
list(TRANSFORM backends PREPEND worker_ OUTPUT_VARIABLE workers)
file(GLOB built_in_workloads CONFIGURE_DEPENDS workloads/*.ini)
install(TARGETS poolbench poolbench-launcher poolbench-probe DESTINATION lib/poolbench)
install(TARGETS ${workers} worker_floor DESTINATION lib/poolbench/workers)
install(FILES ${built_in_workloads} DESTINATION lib/poolbench/workloads)
install(DIRECTORY scripts/plots DESTINATION lib/poolbench)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK ../lib/poolbench/poolbench ${PROJECT_BINARY_DIR}/links/poolbench SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/links/poolbench DESTINATION bin)

# What poolbench_add_backend builds a worker from.
set_target_properties(poolbench_worker PROPERTIES EXPORT_NAME worker)
install(TARGETS poolbench_worker poolbench_workloads poolbench_trace poolbench_support EXPORT poolbench-targets
        ARCHIVE DESTINATION lib/poolbench/lib INCLUDES DESTINATION include share/autopool)
file(GLOB_RECURSE workload_headers CONFIGURE_DEPENDS workloads/*.h)
list(FILTER workload_headers EXCLUDE REGEX "/workloads/recorder/")
poolbench_timed_sources(timed_sources)
install_sources(${workload_headers} ${timed_sources})
configure_file(cmake/poolbench-config.cmake.in package/poolbench-config.cmake @ONLY)
install_package(poolbench ${PROJECT_BINARY_DIR}/package/poolbench-config.cmake cmake/poolbench-worker.cmake
                cmake/dependencies.cmake)

set(CPACK_PACKAGE_NAME poolbench)
set(CPACK_DEBIAN_PACKAGE_PROVIDES libautopool-dev)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS libautopool-dev)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The allocators are preloaded, not linked. Their -dev packages are the ones whose names hold no version.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-qt | gnuplot-x11, libjemalloc-dev, libmimalloc-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "make, pkg-config, libbenchmark-dev, libjansson-dev, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libclang-rt-dev)
