# scripts/time-game times these, and a backend's fast path is inlined only at link time.
if(NOT POOLBENCH_SANITIZE)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/game ${PROJECT_BINARY_DIR}/examples/game)
unset(CMAKE_INTERPROCEDURAL_OPTIMIZATION)
if(NOT POOLBENCH_SANITIZE)
    foreach(backend ${backends})
        set_property(TARGET game_${backend} PROPERTY LINK_LIBRARIES timed_${backend} Threads::Threads)
    endforeach()
endif()
script_test(game game.sh ${PROJECT_BINARY_DIR}/examples/game ${backends})

find_package(Threads REQUIRED)

# Compiled once, and linked with each backend.
add_library(ref_tests OBJECT test_ref.cpp)
target_include_directories(ref_tests PRIVATE ${PROJECT_SOURCE_DIR} ${AUTOPOOL_INCLUDE_DIR})
target_link_libraries(ref_tests PUBLIC Threads::Threads PkgConfig::cmocka)
foreach(backend IN LISTS backends ITEMS slab_checked)
    unit_test(ref_${backend} $<TARGET_OBJECTS:ref_tests> autopool::${backend} Threads::Threads)
    set_target_properties(test_ref_${backend} PROPERTIES LINKER_LANGUAGE CXX)
endforeach()

# A sanitizer would report these mistakes first, and cannot be combined with ThreadSanitizer.
if(NOT POOLBENCH_SANITIZE)
    add_executable(ref_mistakes ref_mistakes.cpp)
    set_target_properties(ref_mistakes PROPERTIES CXX_STANDARD 11)
    target_compile_options(ref_mistakes PRIVATE -fno-exceptions -fno-rtti)
    target_link_libraries(ref_mistakes PRIVATE autopool::slab_checked Threads::Threads)
    script_test(ref_mistakes ref_mistakes.sh $<TARGET_FILE:ref_mistakes>)
    add_subdirectory(threads)
endif()
