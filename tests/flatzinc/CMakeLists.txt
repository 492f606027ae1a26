btlang_tests(btlang_flatzinc btlang_runtime)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME minizinc COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/minizinc_test.py)
set_tests_properties(minizinc PROPERTIES ENVIRONMENT BTLANG_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
