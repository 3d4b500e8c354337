# The Ref's tests again, under ThreadSanitizer.
add_compile_options(-fsanitize=thread -g -O1)
add_link_options(-fsanitize=thread)

get_target_property(slab_folder autopool_slab SOURCE_DIR)
get_target_property(slab_sources autopool_slab SOURCES)
list(TRANSFORM slab_sources PREPEND ${slab_folder}/ REGEX "^[^/]")

get_target_property(heap_sources autopool_heap SOURCES)

add_executable(threads_ref ../test_ref.cpp ${slab_sources} ${heap_sources})
target_include_directories(threads_ref PRIVATE ${PROJECT_SOURCE_DIR} ${AUTOPOOL_INCLUDE_DIR})
target_compile_definitions(threads_ref PRIVATE _GNU_SOURCE)
target_link_libraries(threads_ref PRIVATE PkgConfig::cmocka Threads::Threads)
add_test(NAME threads_ref COMMAND threads_ref)
