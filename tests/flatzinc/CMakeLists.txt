btlang_tests(btlang_flatzinc btlang_runtime)
btlang_python_tests()
