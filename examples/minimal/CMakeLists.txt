cmake_minimum_required(VERSION 4.4)
project(minimal C)

find_package(autopool 1 REQUIRED)
add_executable(minimal main.c)
target_link_libraries(minimal PRIVATE autopool::slab)
