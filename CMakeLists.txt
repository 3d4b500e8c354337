cmake_minimum_required(VERSION 3.21)
project(poolbench VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Autorelease pool backends, and a benchmark that chooses among them")

option(POOLBENCH_TOOL "Build poolbench as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(POOLBENCH_TESTS "Build the tests and examples" OFF)
option(POOLBENCH_WERROR "Make the compiler's warnings errors" OFF)
set(POOLBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/flags.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL OR POOLBENCH_TOOL)
    add_subdirectory(strategies)
else()
    add_subdirectory(strategies EXCLUDE_FROM_ALL)
endif()
get_property(backends GLOBAL PROPERTY AUTOPOOL_BACKENDS)

if(POOLBENCH_TOOL)
    enable_language(CXX)
    if(NOT PROJECT_IS_TOP_LEVEL)
        add_compile_options(-O3) # whatever the user's build type: this code runs in their measurements
    endif()
    include(cmake/dependencies.cmake)
    add_subdirectory(workloads)
    add_subdirectory(harness)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
endif()

if(POOLBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
