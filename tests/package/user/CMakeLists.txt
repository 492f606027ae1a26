# A project of its own, which uses an installed btlang.
cmake_minimum_required(VERSION 3.25)
project(pythagoras LANGUAGES CXX)

find_package(btlang REQUIRED)
foreach(program pythagoras cancel)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE btlang::lang btlang::runtime)
endforeach()
