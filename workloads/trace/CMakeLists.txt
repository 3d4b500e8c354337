# play*.c is not here: each worker compiles it against its own backend.
add_library(poolbench_trace STATIC approximate.c census.c classes.c ids.c inspect.c load.c misuse.c
                                   model.c parse.c renames.c slots.c survivors.c touches.c uses.c visits.c)
target_link_libraries(poolbench_trace PUBLIC poolbench_support)
if(POOLBENCH_SANITIZE)
    target_compile_definitions(poolbench_trace PRIVATE TOUCHES_ARE_SANITIZED)
endif()
