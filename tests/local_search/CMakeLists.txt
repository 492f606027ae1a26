btlang_tests(btlang_lang btlang_runtime)
target_sources(local_search_tests PRIVATE ../runtime/random_model.cpp ../runtime/random_families.cpp)
