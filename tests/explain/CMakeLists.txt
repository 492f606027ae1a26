btlang_tests(btlang_runtime)
target_sources(explain_tests PRIVATE ../runtime/random_model.cpp ../paths/random_space.cpp)
