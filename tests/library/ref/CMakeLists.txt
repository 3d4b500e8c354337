# These need only the C and C++ libraries, so that they run on every target.
find_package(Threads REQUIRED)

function(ref_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_UNIT_TESTS ${name})
endfunction()

# ref_test(NAME PATTERN PROGRAM ARGUMENT...): the program must print the pattern, and no sanitizer's report.
function(ref_test name pattern)
    add_test(NAME ref_${name} COMMAND ${ARGN})
    set_tests_properties(ref_${name} PROPERTIES LABELS unit PASS_REGULAR_EXPRESSION "${pattern}"
                                                FAIL_REGULAR_EXPRESSION "Sanitizer|failed: ")
endfunction()

function(ref_suite_options target is_sanitized)
    target_include_directories(${target} PRIVATE ${AUTOPOOL_SOURCE_ROOT} ${AUTOPOOL_INCLUDE_DIR})
    target_compile_definitions(${target} PRIVATE TEST_IS_SANITIZED=$<BOOL:${is_sanitized}>)
    target_compile_features(${target} PRIVATE cxx_std_17)
endfunction()

# Compiled once, and linked with each backend and checked build.
set(suite main.cpp objects.cpp pools.cpp threads.cpp)
add_library(ref_suite OBJECT ${suite})
string(LENGTH "${POOLBENCH_SANITIZE}" has_sanitizers)
ref_suite_options(ref_suite ${has_sanitizers})

function(ref_suite_on library)
    ref_program(test_ref_${library} $<TARGET_OBJECTS:ref_suite>)
    target_link_libraries(test_ref_${library} PRIVATE autopool::${library})
    set_target_properties(test_ref_${library} PROPERTIES LINKER_LANGUAGE CXX)
    ref_test(${library} "all passed" test_ref_${library} ${ARGN})
endfunction()

foreach(backend ${backends})
    ref_suite_on(${backend})
    ref_suite_on(${backend}_checked)
endforeach()

# Two backends as users write them.
get_property(listed GLOBAL PROPERTY AUTOPOOL_BACKENDS)
autopool_add_backend(test_linked linked_backend.c)
autopool_add_backend(test_pages ${AUTOPOOL_SOURCE_ROOT}/examples/own-backend/pages.c)
set_property(GLOBAL PROPERTY AUTOPOOL_BACKENDS ${listed})
foreach(library test_linked test_linked_checked test_pages test_pages_checked)
    ref_suite_on(${library} shared-levels)
endforeach()

# As C++11 and without exceptions, as engines are built; with RTTI and without.
foreach(rtti rtti no-rtti)
    ref_program(ref_mistakes_${rtti} mistakes.cpp)
    set_target_properties(ref_mistakes_${rtti} PROPERTIES CXX_STANDARD 11)
    target_compile_options(ref_mistakes_${rtti} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-exceptions -f${rtti}>)
    target_link_libraries(ref_mistakes_${rtti} PRIVATE autopool::slab_checked)
    ref_test(leak_${rtti} "3 still alive\n  2 game::Sprite\n  1 [a-z_:]*Ref\nleft 3" ref_mistakes_${rtti} leak)
endforeach()

function(ref_mistake name pattern)
    ref_test(mistake_${name} "${pattern}" ref_mistakes_rtti ${name})
endfunction()

set(on_a_sprite "[^\n]*game::Sprite at [^\n]*\n[Aa]borted")
ref_mistake(none "^left 0\n$")
ref_mistake(release "autopool_release: over-release${on_a_sprite}")
ref_mistake(autorelease "over-autorelease${on_a_sprite}")
ref_mistake(add "over-autorelease${on_a_sprite}")
ref_mistake(delete "still in a pool${on_a_sprite}")
ref_mistake(local "still in a pool${on_a_sprite}")
ref_mistake(second_base "autopool_release: over-release.*game::SecondBase at .*[Aa]borted")
if(NOT POOLBENCH_SANITIZE) # which would report these first
    ref_mistake(stale "autopool_retain: dead object${on_a_sprite}")
    ref_mistake(stale_count "autopool_count: dead object${on_a_sprite}")
endif()
ref_mistake(destructor "its destructor is running.*game::RetainsItself at .*[Aa]borted")
ref_mistake(overflow "the count would overflow${on_a_sprite}")
ref_mistake(unpopped "autopool_close: 1 pool was pushed and never popped: \"level\"\nleft 0")
ref_mistake(unpopped_in_loop "autopool_drain: 100 pools were pushed and never popped: \"frame\"")
ref_mistake(two_stacks "this thread already has one\n[Aa]borted")
if(NOT EMSCRIPTEN)
    set(program "ref_mistakes_rtti[.a-z]*")
    if(STATIC) # such a program cannot look up its own name
        set(program "\\?")
    endif()
    ref_test(leak_places "  2 game::Sprite\n    2 made at\n.*${program}\\+0x" ref_mistakes_rtti leak)
    set_tests_properties(ref_leak_places PROPERTIES ENVIRONMENT AUTOPOOL_BACKTRACE=1)
endif()

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT EMSCRIPTEN)
    add_subdirectory(modules)
endif()

# ThreadSanitizer needs the library's sources compiled with it, and no other sanitizer.
if(POOLBENCH_TESTS AND NOT POOLBENCH_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(sanitized)
endif()
