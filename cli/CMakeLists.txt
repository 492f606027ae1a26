# What users run, without the tests.
add_custom_target(programs)

btlang_add_subdirectories()
