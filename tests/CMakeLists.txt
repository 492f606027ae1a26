find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the program FOLDER_tests from a folder's .cpp files, linked with the libraries that follow.
function(btlang_folder_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_compile_options(${name}_tests PRIVATE -O1)
  target_compile_definitions(${name}_tests PRIVATE BTLANG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   BTLANG_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main fmt::fmt ${ARGN})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

# For a test folder's own CMakeLists.txt, where its tests need more than the runtime.
function(btlang_tests)
  btlang_folder_tests(${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
endfunction()

# Makes a test of each test_*.py file in the present folder.
function(btlang_python_tests)
  find_program(PYTHON python3 REQUIRED)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND ${PYTHON} -B ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "BTLANG_BINARY_DIR=${PROJECT_BINARY_DIR};BTLANG_SANITIZE=${BTLANG_SANITIZE};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  endforeach()
endfunction()

btlang_add_subdirectories()

# Each other folder with a *_test.cpp file tests the runtime.
file(GLOB folders CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  if(NOT EXISTS ${folder}/CMakeLists.txt)
    btlang_folder_tests(${folder} btlang_runtime)
  endif()
endforeach()
