if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The tool asks for C23 itself. The library and its tests stay C11, since engines' own compilers build them.
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
    add_compile_options(/W3 $<$<BOOL:${POOLBENCH_WERROR}>:/WX>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
    return()
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wformat=2 -Wundef -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>")
# In C an enum's constant is an int, and that is how we name numbers. From version 19, clang warns as if it were C++.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang,AppleClang>:-Wno-enum-float-conversion>)
if(POOLBENCH_WERROR)
    add_compile_options(-Werror)
endif()
if(POOLBENCH_SANITIZE)
    add_compile_options(-fsanitize=${POOLBENCH_SANITIZE} -fno-sanitize-recover=all -g)
    add_link_options(-fsanitize=${POOLBENCH_SANITIZE})
endif()
