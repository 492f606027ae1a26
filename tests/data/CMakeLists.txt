btlang_tests(btlang_lang GTest::gmock)
