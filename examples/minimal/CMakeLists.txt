cmake_minimum_required(VERSION 3.21)
project(minimal C)

find_package(autopool 1 REQUIRED)
add_executable(minimal main.c)
target_link_libraries(minimal PRIVATE autopool::slab)
