include_guard(GLOBAL)

# The functions below keep these policies. A project may have old ones, under which CMake ignores
# INTERPROCEDURAL_OPTIMIZATION.
cmake_policy(VERSION 4.4)

function(poolbench_timed_sources result)
    file(GLOB sources CONFIGURE_DEPENDS ${AUTOPOOL_SOURCE_ROOT}/workloads/*/play*.c
                                        ${AUTOPOOL_SOURCE_ROOT}/harness/worker/timed/*)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Whatever the build type, since a worker that is built differently from the others would be ranked wrongly.
function(poolbench_optimise target)
    # Aligned, so that a backend's time does not hang on where the linker happens to put its loops.
    target_compile_options(${target} PRIVATE -O3 -fno-plt -falign-functions=64 -falign-loops=32)
    # A worker is an executable, like a game that links the library in, so it has the faster thread-local access.
    target_compile_definitions(${target} PRIVATE NDEBUG AUTOPOOL_STATIC_TLS)
    target_compile_definitions(${target} PRIVATE
                               "AUTOPOOL_MALLOC_HEADER=\"${AUTOPOOL_SOURCE_ROOT}/workloads/allocation.h\"")
    target_compile_features(${target} PRIVATE c_std_11)
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON POSITION_INDEPENDENT_CODE ON)
endfunction()

# poolbench_add_timed(NAME) makes timed_NAME: autopool::NAME once more, for link-time optimisation. Such a library
# suits only the compiler that made it, so autopool::NAME itself is left as its user wants it.
function(poolbench_add_timed name)
    get_target_property(sources autopool_${name} SOURCES)
    add_library(timed_${name} STATIC ${sources})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES
                     INTERFACE_LINK_OPTIONS)
        set_property(TARGET timed_${name} PROPERTY ${property} $<TARGET_PROPERTY:autopool_${name},${property}>)
    endforeach()
    get_target_property(libraries autopool_${name} INTERFACE_LINK_LIBRARIES)
    if(libraries)
        if(TARGET timed_heap)
            list(TRANSFORM libraries REPLACE "^autopool::heap$" timed_heap)
        endif()
        target_link_libraries(timed_${name} PUBLIC ${libraries})
    endif()
    poolbench_optimise(timed_${name})
endfunction()

# poolbench_add_worker(NAME LIBRARY DIRECTORY) makes the target worker_NAME, the executable DIRECTORY/NAME.
# The code that is timed is compiled anew for each, so that link-time optimisation inlines the backend into it.
function(poolbench_add_worker name library directory)
    poolbench_timed_sources(sources)
    add_executable(worker_${name} ${sources})
    target_compile_options(worker_${name} PRIVATE
                           "$<$<COMPILE_LANGUAGE:C>:-include${AUTOPOOL_SOURCE_ROOT}/harness/worker/timed/calls.h>")
    target_link_libraries(worker_${name} PRIVATE poolbench::worker ${library})
    set_target_properties(worker_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${directory})
    poolbench_optimise(worker_${name})
    # Only in a PIE does the address of malloc tell which library serves it.
    target_link_options(worker_${name} PRIVATE -O3 -pie)
endfunction()

# poolbench_add_backend(NAME SOURCE... [DEFINITIONS ...]) makes a backend, its contract suite, and workers/NAME.
function(poolbench_add_backend name)
    autopool_add_backend(${name} ${ARGN})
    autopool_add_contract(${name})
    poolbench_add_timed(${name})
    poolbench_add_worker(${name} timed_${name} ${CMAKE_CURRENT_BINARY_DIR}/workers)
endfunction()
