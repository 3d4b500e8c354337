# Every test that needs only the C and C++ libraries, for scripts/test-platforms.
cmake_minimum_required(VERSION 4.4)
project(platforms C CXX)

set(BACKENDS "" CACHE STRING "The backends to test; all if empty")
option(STATIC "The target has no shared libraries" OFF)
if(STATIC)
    set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS FALSE)
endif()

if(APPLE) # zig does not know -bundle, and dlopen takes either kind
    set(CMAKE_SHARED_MODULE_CREATE_C_FLAGS -dynamiclib)
    set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS -dynamiclib)
endif()

include(../../../cmake/flags.cmake)
set(CMAKE_CXX_STANDARD 17) # these targets' compilers are older, as engines' are
enable_testing()
add_subdirectory(../../.. autopool)
get_property(backends GLOBAL PROPERTY AUTOPOOL_BACKENDS)
if(BACKENDS)
    string(REPLACE "," ";" backends ${BACKENDS})
endif()

foreach(backend ${backends})
    if(APPLE) # whose linker has no --wrap, which the contract suite needs
        foreach(variant ${backend} ${backend}_checked)
            add_executable(minimal_${variant} ${AUTOPOOL_SOURCE_ROOT}/examples/minimal/main.c)
            target_link_libraries(minimal_${variant} PRIVATE autopool::${variant})
        endforeach()
    else()
        autopool_add_contract(${backend})
    endif()
endforeach()
add_subdirectory(.. platforms)
add_subdirectory(../../library/heap heap)
add_subdirectory(../../library/ref ref)
add_subdirectory(../../recorder/portable recorder)
