# The contract suite on every backend, and nothing that needs another library: for scripts/test-cross and soak.
cmake_minimum_required(VERSION 4.4)
project(contract C)

include(../../../cmake/flags.cmake)
enable_testing()
add_subdirectory(../../.. autopool)
get_property(backends GLOBAL PROPERTY AUTOPOOL_BACKENDS)
foreach(backend ${backends})
    autopool_add_contract(${backend})
endforeach()
