find_package(Threads REQUIRED)

foreach(backend ${backends})
    autopool_add_contract(${backend})
    unit_test(mistakes_${backend} mistakes.c autopool::${backend}_checked Threads::Threads)
    if(POOLBENCH_SANITIZE MATCHES address)
        unit_test(stale_use_${backend} stale_use.c autopool::${backend})
        unit_test(stale_use_${backend}_checked stale_use.c autopool::${backend}_checked)
    endif()
endforeach()
add_subdirectory(heap)
add_subdirectory(ref)
unit_test(ccarray ccarray.c autopool::ccarray)

# Compiled here for the warnings and clang-tidy. Their own projects are built by the scripts and packaging tests.
add_library(library_programs OBJECT timing/calls.c timing/frames.c timing/spikes.c ${PROJECT_SOURCE_DIR}/examples/minimal/main.c
                                    ${PROJECT_SOURCE_DIR}/examples/own-backend/pages.c)
target_include_directories(library_programs PRIVATE ${AUTOPOOL_INCLUDE_DIR})
target_compile_definitions(library_programs PRIVATE _GNU_SOURCE)
