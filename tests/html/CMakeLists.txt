btlang_python_tests()
