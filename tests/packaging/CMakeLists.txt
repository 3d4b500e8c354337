# What is installed from a sanitized build links only into sanitized programs.
if(NOT POOLBENCH_SANITIZE)
    script_test(library_packaging library.sh ${backends})
    if(POOLBENCH_TOOL)
        script_test(tool_from_deb tool.sh deb)
        script_test(tool_from_git tool.sh git)
    endif()
endif()

# Compiled here for the warnings and clang-tidy.
add_library(consumer_programs OBJECT consumer/heap.cpp consumer/recorder.c consumer/ref.cpp)
target_link_libraries(consumer_programs PRIVATE autopool::heap autopool::recorder)
