btlang_tests(btlang_lang btlang_runtime)

# Brute force, and the check of each of the runtime's engines.
target_sources(lang_tests PRIVATE ../runtime/oracle.cpp ../runtime/random_model.cpp ../runtime/setups.cpp)
