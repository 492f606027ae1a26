find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What users run, without the tests.
add_custom_target(programs)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp print/*.cpp)
add_executable(btlang ${cli_sources})
target_compile_definitions(btlang PRIVATE BTLANG_VERSION="${PROJECT_VERSION}")
target_link_libraries(btlang PRIVATE btlang_cli_support btlang_lang btlang_runtime CLI11::CLI11
                                     nlohmann_json::nlohmann_json TBB::tbb)
add_dependencies(programs btlang)

btlang_add_subdirectories()
