# On its own:  cmake -S examples/game -B build-game && cmake --build build-game
cmake_minimum_required(VERSION 3.21)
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

# add_game(NAME SOURCE...) makes the program NAME, from the game's sources and those given.
function(add_game name)
    add_executable(${name} main.cpp engine.cpp shooter.cpp ${ARGN})
    target_compile_features(${name} PRIVATE cxx_std_17)
    target_link_libraries(${name} PRIVATE Threads::Threads)
    target_include_directories(${name} PRIVATE ${recorder_folder})
endfunction()

# On its own pool, with the recorder's hooks and without.
add_game(game own_ref.cpp)
add_game(game_unhooked own_ref.cpp)
target_compile_definitions(game_unhooked PRIVATE AUTOPOOL_RECORDER_DISABLED)

foreach(backend IN LISTS backends)
    add_game(game_${backend})
    target_compile_definitions(game_${backend} PRIVATE GAME_ON_AUTOPOOL AUTOPOOL_RECORDER_DISABLED)
    target_link_libraries(game_${backend} PRIVATE autopool::${backend})
endforeach()
