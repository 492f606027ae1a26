cmake_minimum_required(VERSION 3.25)
project(btlang VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A small constraint language with a fast backtracking runtime")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # Only with the compiler that CI uses: another one's warnings must not stop a user's build.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
  endif()
  # This version wrongly reports overlapping copies inside std::string (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
include_directories(${PROJECT_SOURCE_DIR})

set(BTLANG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(BTLANG_SANITIZE)
  add_compile_options(-fsanitize=${BTLANG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1 -UNDEBUG)
  add_compile_definitions(BTLANG_SANITIZED)
  add_link_options(-fsanitize=${BTLANG_SANITIZE})
  # Instrumented code sets off false warnings.
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
endif()

include(GNUInstallDirs)
option(BUILD_TESTING "Build the tests" ON)

find_package(fmt REQUIRED)
find_package(pegtl REQUIRED)
find_package(TBB REQUIRED)
# Under a prefix such as Homebrew's, the compiler does not find GMP's headers by itself.
find_path(GMP_INCLUDE_DIR gmpxx.h REQUIRED)
include_directories(SYSTEM ${GMP_INCLUDE_DIR})
# Only Highway's headers are used: loading its library would take longer than the rest of start-up.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# Adds each folder directly below this one that has its own CMakeLists.txt.
function(btlang_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(runtime)
target_link_libraries(btlang_runtime PRIVATE TBB::tbb)
target_include_directories(btlang_runtime SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_include_directories(btlang_model SYSTEM INTERFACE ${GMP_INCLUDE_DIR})

add_subdirectory(lang)
target_link_libraries(btlang_lang PRIVATE $<BUILD_INTERFACE:taocpp::pegtl>)
add_subdirectory(lang/data)
add_subdirectory(lang/flatzinc)
add_subdirectory(cli)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
