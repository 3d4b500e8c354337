include_guard(GLOBAL)

# autopool_add_contract(NAME) makes the programs contract_NAME and contract_NAME_checked, and a test of each.
function(autopool_add_contract name)
    set(suite ${AUTOPOOL_SOURCE_ROOT}/tests/library/contract)
    if(NOT TARGET autopool_contract)
        set(sources allocator.c finalizers.c memory.c model.c objects.c pools.c probe.c random.c)
        list(TRANSFORM sources PREPEND ${suite}/)
        add_library(autopool_contract OBJECT ${sources})
        target_include_directories(autopool_contract PRIVATE ${AUTOPOOL_SOURCE_ROOT} ${AUTOPOOL_INCLUDE_DIR})
        target_compile_definitions(autopool_contract PRIVATE _GNU_SOURCE)
        target_compile_features(autopool_contract PUBLIC c_std_11)
        set(wrapped malloc calloc realloc aligned_alloc posix_memalign free autopool_system_reserve
                    autopool_system_unreserve autopool_system_commit autopool_system_decommit)
        list(TRANSFORM wrapped PREPEND -Wl,-wrap,) # the one spelling that zig takes too
        target_link_options(autopool_contract INTERFACE -pthread ${wrapped})
        set_target_properties(autopool_contract PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    endif()
    foreach(variant ${name} ${name}_checked)
        add_executable(contract_${variant} ${suite}/main.c)
        target_compile_definitions(contract_${variant} PRIVATE CONTRACT_BACKEND="${name}"
                                   CONTRACT_CHECKED_BUILD=$<STREQUAL:${variant},${name}_checked>)
        target_link_libraries(contract_${variant} PRIVATE autopool_contract autopool::${variant})
        add_test(NAME contract_${variant} COMMAND contract_${variant})
        set_tests_properties(contract_${variant} PROPERTIES LABELS "unit;contract")
        set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS contract_${variant})
    endforeach()
endfunction()
