# A project of its own, which uses an installed btlang.
cmake_minimum_required(VERSION 3.25)
project(pythagoras LANGUAGES CXX)

find_package(btlang REQUIRED)
add_executable(pythagoras pythagoras.cpp)
target_link_libraries(pythagoras PRIVATE btlang::lang btlang::runtime)
