# What is installed from a sanitized build links only into sanitized programs.
if(NOT POOLBENCH_SANITIZE)
    script_test(library_packaging library.sh ${backends})
endif()
