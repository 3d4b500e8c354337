add_library(simulation STATIC simulation.c)
target_link_libraries(simulation PUBLIC poolbench_analysis)
add_executable(simulate simulate.c)
target_link_libraries(simulate PRIVATE simulation)

unit_test(statistics test_statistics.c simulation)
foreach(name ranking verdicts changes)
    unit_test(${name} test_${name}.c simulation)
endforeach()
fuzz_target(results fuzz_results.c poolbench_analysis)

foreach(name benchmark-json browser commands compare format-1 names reader report wording)
    script_test(analysis-${name} ${name}.sh)
endforeach()
