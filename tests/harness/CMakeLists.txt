# vector_keep, 15% slower, as FOLDER/NAME. scripts/check-statistics sweeps these.
function(slowed_worker target name folder)
    poolbench_add_worker(${target} timed_vector_keep ${PROJECT_BINARY_DIR}/tests/${folder})
    set_target_properties(worker_${target} PROPERTIES OUTPUT_NAME ${name})
    target_sources(worker_${target} PRIVATE slowed.c)
    target_compile_definitions(worker_${target} PRIVATE SLOWED_NAME="${name}")
    target_link_options(worker_${target} PRIVATE
                        LINKER:--wrap=autopool_describe,--wrap=played_drain,--wrap=synthetic_scenario)
endfunction()
set_source_files_properties(slowed.c PROPERTIES COMPILE_OPTIONS -fno-lto)
slowed_worker(slowed slowed workers)
slowed_worker(slowed_vector_keep vector_keep slowed-workers)

# The library as users link it, which is not built for link-time optimisation.
poolbench_add_worker(unoptimised autopool::vector ${PROJECT_BINARY_DIR}/tests/unoptimised-workers)

add_library(no_malloc MODULE no_malloc.c)

# A user's program, linked in the ways that decide whether an allocator reaches it.
foreach(kind pie fixed static)
    add_executable(frame_writer_${kind} frame_writer.c)
    target_compile_options(frame_writer_${kind} PRIVATE -fno-sanitize=all)
    target_link_options(frame_writer_${kind} PRIVATE -fno-sanitize=all)
endforeach()
target_compile_options(frame_writer_fixed PRIVATE -fno-pie)
target_link_options(frame_writer_fixed PRIVATE -no-pie)
target_link_options(frame_writer_static PRIVATE -static)

unit_test(machine test_machine.c poolbench_launching)

foreach(name disturbed elsewhere failures names program program-failures refusals resume ssh sweep)
    script_test(sweep_${name} ${name}.sh)
endforeach()
set_tests_properties(sweep_ssh PROPERTIES SKIP_RETURN_CODE 77)
script_test(reference_run reference.sh)
