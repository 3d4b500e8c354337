# What poolbench and its workers link. The library itself needs none of it.
find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(inih REQUIRED IMPORTED_TARGET GLOBAL inih)
