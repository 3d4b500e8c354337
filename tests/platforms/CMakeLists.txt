# What differs between systems. These run in the usual build too; cross/ builds them for the other targets.
find_package(Threads REQUIRED)

# platform_test(NAME SOURCE LIBRARIES ARGUMENT...)
function(platform_test name source libraries)
    add_executable(test_${name} ${source})
    target_include_directories(test_${name} PRIVATE ${AUTOPOOL_SOURCE_ROOT})
    target_link_libraries(test_${name} PRIVATE ${libraries} Threads::Threads)
    add_test(NAME ${name} COMMAND test_${name} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS unit)
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS test_${name})
endfunction()

platform_test(system system.c autopool::heap)

# Under a sanitizer the heap leaves every object to malloc.
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT POOLBENCH_SANITIZE)
    add_library(shared_engine SHARED engine.cpp)
    foreach(plugin first_plugin second_plugin)
        add_library(${plugin} MODULE plugin.c)
    endforeach()
    foreach(module shared_engine first_plugin second_plugin)
        target_link_libraries(${module} PRIVATE autopool::heap)
        target_link_options(${module} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL,--gc-sections>)
    endforeach()
    platform_test(heap_in_shared_engine game.cpp "autopool::heap;shared_engine")
    platform_test(heap_in_plugins plugin_host.c "${CMAKE_DL_LIBS}" $<TARGET_FILE:first_plugin>
                  $<TARGET_FILE:second_plugin>)
    add_dependencies(test_heap_in_plugins first_plugin second_plugin)
endif()
