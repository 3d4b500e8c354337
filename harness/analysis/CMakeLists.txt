add_library(poolbench_analysis STATIC
            # reading a run
            plan.c run.c samples.c series.c
            # statistics and decisions
            advice.c changes.c metrics.c ranking.c statistics.c
            # showing them
            advice_json.c advice_text.c colours.c describe.c document.c exports.c gnuplot.c html.c maps.c output.c
            plots.c tables.c units.c
            # the commands
            arguments.c compare.c recommend.c report.c speedup.c)
target_link_libraries(poolbench_analysis PUBLIC poolbench_home PkgConfig::jansson PRIVATE ZLIB::ZLIB)

foreach(script bars common curves memory overview panels timeline)
    configure_file(${PROJECT_SOURCE_DIR}/scripts/plots/${script}.gp ${PROJECT_BINARY_DIR}/plots/${script}.gp COPYONLY)
endforeach()
