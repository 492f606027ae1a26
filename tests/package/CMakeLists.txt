# The test builds these files as a separate project; the target here gives clang-tidy their flags.
add_library(package_user OBJECT EXCLUDE_FROM_ALL user/pythagoras.cpp user/cancel.cpp)

if(NOT BTLANG_SANITIZE)
  btlang_python_tests()
endif()
