# The recorder's and the Ref's tests again, under ThreadSanitizer.
add_compile_options(-fsanitize=thread -g -O1)
add_link_options(-fsanitize=thread)

get_target_property(slab_folder autopool_slab SOURCE_DIR)
get_target_property(slab_sources autopool_slab SOURCES)
list(TRANSFORM slab_sources PREPEND ${slab_folder}/ REGEX "^[^/]")

add_executable(threads_ref ../test_ref.cpp ${slab_sources})
add_executable(threads_recorder ../test_recorder.c ../recorder.c)
target_link_options(threads_recorder PRIVATE ${failing_allocations})
foreach(name threads_ref threads_recorder)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/workloads/recorder
                                               ${AUTOPOOL_INCLUDE_DIR})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
    target_link_libraries(${name} PRIVATE PkgConfig::cmocka Threads::Threads)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
