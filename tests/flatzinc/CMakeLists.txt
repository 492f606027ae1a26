btlang_tests(btlang_flatzinc btlang_runtime)
btlang_python_tests()

# The library is also tested with the current MiniZinc, which is installed in the build folder on first use.
foreach(file package.json package-lock.json serve.cjs)
  configure_file(current/${file} current/${file} COPYONLY)
endforeach()
add_test(NAME install_current_minizinc COMMAND npm install --ignore-scripts --no-audit --no-fund
         WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/current)
set_tests_properties(install_current_minizinc PROPERTIES FIXTURES_SETUP current_minizinc)
set_tests_properties(test_library PROPERTIES FIXTURES_REQUIRED current_minizinc)
