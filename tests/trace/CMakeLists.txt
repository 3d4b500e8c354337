file(GLOB player CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/trace/play*.c)

fuzz_target(trace fuzz_trace.c poolbench_trace autopool::vector_checked)
target_sources(fuzz_trace PRIVATE ${player})
