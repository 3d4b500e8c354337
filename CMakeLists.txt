cmake_minimum_required(VERSION 4.4)
project(poolbench VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Autorelease pool backends, and a benchmark that chooses among them")

set(tool_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(tool_by_default ON)
endif()
option(POOLBENCH_TOOL "Build poolbench as well as the library" ${tool_by_default})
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

add_library(autopool_recorder INTERFACE)
add_library(autopool::recorder ALIAS autopool_recorder)
set_target_properties(autopool_recorder PROPERTIES EXPORT_NAME recorder)
target_include_directories(autopool_recorder INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/workloads/recorder>
                                                       $<INSTALL_INTERFACE:include>)
target_link_options(autopool_recorder INTERFACE $<$<PLATFORM_ID:Linux>:-pthread>)

if(POOLBENCH_TOOL)
    if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
        message(FATAL_ERROR "poolbench needs Linux. With -DPOOLBENCH_TOOL=OFF, only the library is built.")
    endif()
    set(oldest_GNU 16)
    set(oldest_Clang 22)
    if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
        message(FATAL_ERROR "poolbench needs GCC ${oldest_GNU} or clang ${oldest_Clang}, and ${CMAKE_C_COMPILER} is version "
                            "${CMAKE_C_COMPILER_VERSION}. With -DPOOLBENCH_TOOL=OFF, only the library is built.")
    endif()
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
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
endif()
