# The standard library becomes one string literal, which lang/eval/library.cpp includes.
file(GLOB stdlib_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.bt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stdlib_files})
set(stdlib_text "")
foreach(path IN LISTS stdlib_files)
  file(READ ${path} text)
  string(APPEND stdlib_text "\n${text}")
endforeach()
file(CONFIGURE OUTPUT stdlib.inc CONTENT "R\"stdlib(@stdlib_text@)stdlib\"\n" @ONLY)

file(GLOB lang_sources CONFIGURE_DEPENDS *.cpp value/*.cpp syntax/*.cpp eval/*.cpp builtins/*.cpp)
add_library(btlang_lang STATIC ${lang_sources})
target_include_directories(btlang_lang PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(btlang_lang PUBLIC btlang_model fmt::fmt ${GMPXX_LIBRARY} ${GMP_LIBRARY})
