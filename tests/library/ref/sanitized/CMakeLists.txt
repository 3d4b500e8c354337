# The tests of threads again, under ThreadSanitizer.
add_compile_options(-fsanitize=thread -g -O1)
add_link_options(-fsanitize=thread)

list(TRANSFORM suite PREPEND ../)
get_target_property(heap_sources autopool_heap SOURCES)
add_library(tsan_ref_suite OBJECT ${suite} ${heap_sources})
ref_suite_options(tsan_ref_suite ON)

foreach(library slab arena freelist vector slab_checked)
    get_target_property(sources autopool_${library} SOURCES)
    add_executable(tsan_ref_${library} ${sources})
    target_include_directories(tsan_ref_${library} PRIVATE ${AUTOPOOL_INCLUDE_DIR})
    target_compile_definitions(tsan_ref_${library} PRIVATE $<TARGET_PROPERTY:autopool_${library},COMPILE_DEFINITIONS>)
    target_link_libraries(tsan_ref_${library} PRIVATE tsan_ref_suite Threads::Threads ${CMAKE_DL_LIBS})
    set_target_properties(tsan_ref_${library} PROPERTIES LINKER_LANGUAGE CXX)
    add_test(NAME tsan_ref_${library} COMMAND tsan_ref_${library} threads)
endforeach()
