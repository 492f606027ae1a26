# The test builds this file as a separate project; the target here gives clang-tidy its flags.
add_library(package_user OBJECT EXCLUDE_FROM_ALL user/pythagoras.cpp)

if(NOT BTLANG_SANITIZE)
  btlang_python_tests()
endif()
