file(GLOB player_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/trace/play*.c)
add_library(trace_test_player STATIC ${player_sources})
target_link_libraries(trace_test_player PUBLIC poolbench_trace)

unit_test(trace_load load_test.c poolbench_trace ZLIB::ZLIB)

set(limited_sources ../../workloads/support/lines.c ../../workloads/trace/parse.c ../../workloads/trace/uses.c)
unit_test(trace_limits "limits_test.c;${limited_sources}" poolbench_trace)
target_compile_options(test_trace_limits PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/small_limits.h)

foreach(backend vector ccarray)
    unit_test(trace_engine_${backend} engine_test.c trace_test_player autopool::${backend}_checked
              -Wl,--wrap=malloc,--wrap=calloc,--wrap=free)
endforeach()

foreach(backend vector slab)
    unit_test(trace_uses_${backend} uses_test.c trace_test_player autopool::${backend}_checked -Wl,--wrap=malloc)
endforeach()

foreach(backend ${backends})
    unit_test(trace_conformance_${backend} conformance_test.c trace_test_player autopool::${backend})
    unit_test(trace_play_${backend} play_test.c trace_test_player autopool::${backend})
    unit_test(trace_property_${backend} property_test.c trace_test_player autopool::${backend}_checked)
endforeach()

script_test(trace_commands commands.sh sanitizers=${POOLBENCH_SANITIZE} ${backends})
fuzz_target(trace fuzz_trace.c trace_test_player autopool::vector_checked)
