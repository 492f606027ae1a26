btlang_tests(btlang_runtime)
target_sources(paths_tests PRIVATE ../runtime/random_model.cpp)
btlang_python_tests()
