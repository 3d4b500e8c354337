# What poolbench and its workers link, with the oldest version of each that has the calls we use. The library itself
# needs none of it.
find_package(benchmark 1.7 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB 1.2.11 REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.13)
