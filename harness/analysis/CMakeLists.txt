add_library(poolbench_analysis STATIC plan.c run.c samples.c)
target_link_libraries(poolbench_analysis PUBLIC poolbench_home PkgConfig::jansson PRIVATE ZLIB::ZLIB)
