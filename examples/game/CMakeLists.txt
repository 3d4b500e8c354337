# On its own:  cmake -S examples/game -B build-game && cmake --build build-game
cmake_minimum_required(VERSION 4.4)
project(game LANGUAGES C CXX)

set(checkout ${CMAKE_CURRENT_SOURCE_DIR}/../..)
if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    # Lets the linker inline the backend's fast path.
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
    if(EXISTS ${checkout}/strategies)
        add_subdirectory(${checkout} autopool)
    else()
        find_package(autopool 1 REQUIRED)
    endif()
    set(backends slab CACHE STRING "The backends to build the game on")
endif()
find_package(Threads REQUIRED)
# In a checkout, or installed with this example in PREFIX/share/doc/poolbench/examples.
find_path(recorder_folder autopool_recorder.h REQUIRED NO_CACHE
          HINTS ${checkout}/workloads/recorder ${checkout}/../../../include)

set(game_sources main.cpp engine.cpp services.cpp shooter.cpp)
include_directories(${recorder_folder})
link_libraries(Threads::Threads)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# On its own Ref and pool, with the recorder's hooks and without.
add_executable(game ${game_sources} own_ref.cpp)
add_executable(game_unhooked ${game_sources} own_ref.cpp)
target_compile_definitions(game_unhooked PRIVATE AUTOPOOL_RECORDER_DISABLED)

# For a trace that also says what each frame touches. It is built only when it is named.
if(PROJECT_IS_TOP_LEVEL)
    add_executable(game_watched EXCLUDE_FROM_ALL ${game_sources} own_ref.cpp)
    set_target_properties(game_watched PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_definitions(game_watched PRIVATE AUTOPOOL_RECORDER_WATCH_MEMORY AUTOPOOL_RECORDER_WRAP_COPIES)
    target_link_options(game_watched PRIVATE LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(game_watched PRIVATE -fsanitize=kernel-address)
    else()
        target_compile_options(game_watched PRIVATE -fsanitize-coverage=func,trace-loads,trace-stores)
    endif()
endif()

# On its own Ref and pool, with the heap's one line.
add_executable(game_heap ${game_sources} own_ref.cpp)
target_compile_definitions(game_heap PRIVATE GAME_ON_HEAP AUTOPOOL_RECORDER_DISABLED)
target_link_libraries(game_heap PRIVATE autopool::heap)

# On autopool's Ref. The same objects link with every backend.
add_library(game_on_autopool OBJECT ${game_sources})
target_compile_definitions(game_on_autopool PRIVATE GAME_ON_AUTOPOOL AUTOPOOL_RECORDER_DISABLED)
target_link_libraries(game_on_autopool PRIVATE autopool::heap)
foreach(backend IN LISTS backends)
    add_executable(game_${backend} $<TARGET_OBJECTS:game_on_autopool>)
    set_target_properties(game_${backend} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(game_${backend} PRIVATE autopool::${backend})
endforeach()
