# Built by scripts/time-library, as a user's project is.
cmake_minimum_required(VERSION 4.4)
project(timing C)

add_subdirectory(../../.. autopool)
get_property(backends GLOBAL PROPERTY AUTOPOOL_BACKENDS)
foreach(backend ${backends})
    foreach(variant ${backend} ${backend}_checked)
        add_executable(calls_${variant} calls.c)
        target_link_libraries(calls_${variant} PRIVATE autopool::${variant})
    endforeach()
endforeach()

foreach(backend slab vector_keep)
    add_executable(frames_${backend} frames.c)
    target_link_libraries(frames_${backend} PRIVATE autopool::${backend} ${CMAKE_DL_LIBS})
    target_compile_definitions(frames_${backend} PRIVATE _GNU_SOURCE)
endforeach()

foreach(backend slab arena vector_heap)
    add_executable(spikes_${backend} spikes.c)
    target_link_libraries(spikes_${backend} PRIVATE autopool::${backend})
endforeach()
