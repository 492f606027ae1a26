btlang_tests(btlang_runtime)
target_sources(plain_tests PRIVATE ../runtime/random_families.cpp ../runtime/random_model.cpp)
