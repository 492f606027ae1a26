btlang_tests(btlang_model)
