find_package(nlohmann_json REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB data_sources CONFIGURE_DEPENDS *.cpp)
target_sources(btlang_lang PRIVATE ${data_sources})
target_link_libraries(btlang_lang PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(btlang_lang PUBLIC ${CSV_LIBRARY})
