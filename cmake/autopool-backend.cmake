include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/autopool-contract.cmake)

function(autopool_add_library name)
    add_library(autopool_${name} STATIC ${ARGN})
    add_library(autopool::${name} ALIAS autopool_${name})
    target_include_directories(autopool_${name} PUBLIC $<BUILD_INTERFACE:${AUTOPOOL_INCLUDE_DIR}>
                                                       $<INSTALL_INTERFACE:include>)
    target_compile_features(autopool_${name} PRIVATE c_std_11)
    set_target_properties(autopool_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    # Fat objects serve programs that link without link-time optimisation too.
    target_compile_options(autopool_${name} PRIVATE
                           $<$<C_COMPILER_ID:GNU>:-ffat-lto-objects -fno-semantic-interposition>)
    target_compile_options(autopool_${name} PRIVATE $<$<C_COMPILER_ID:MSVC>:/volatile:ms>) # see system.h
    # On 32-bit ARM, C has none by default, and a checked build could not tell where an object was made.
    target_compile_options(autopool_${name} PRIVATE $<$<PLATFORM_ID:Linux,Android>:-funwind-tables>)
    # MinGW would export these from an engine's DLL, and a game would then link a mix of that copy and its own.
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_link_options(autopool_${name} INTERFACE -Wl,--exclude-libs=libautopool_${name}.a)
    elseif(MINGW)
        set_target_properties(autopool_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    endif()
endfunction()

# autopool_add_backend(NAME SOURCE... [DEFINITIONS ...]) makes autopool::NAME and autopool::NAME_checked.
function(autopool_add_backend name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEFINITIONS)
    set(sources)
    foreach(source ${arg_UNPARSED_ARGUMENTS})
        cmake_path(ABSOLUTE_PATH source)
        list(APPEND sources ${source})
    endforeach()
    foreach(variant ${name} ${name}_checked)
        autopool_add_library(${variant} ${sources})
        target_compile_definitions(autopool_${variant} PRIVATE ${arg_DEFINITIONS})
        target_link_libraries(autopool_${variant} PUBLIC autopool::heap)
    endforeach()
    file(GLOB checked_sources CONFIGURE_DEPENDS ${AUTOPOOL_SOURCE_ROOT}/strategies/checked/*.c)
    target_sources(autopool_${name}_checked PRIVATE ${checked_sources})
    target_compile_definitions(autopool_${name}_checked PRIVATE AUTOPOOL_WRAPPED)
    set_target_properties(autopool_${name}_checked PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    set_property(GLOBAL APPEND PROPERTY AUTOPOOL_BACKENDS ${name})
endfunction()
