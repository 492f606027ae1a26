find_package(nlohmann_json REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

file(GLOB data_sources CONFIGURE_DEPENDS *.cpp)
target_sources(btlang_lang PRIVATE ${data_sources})
target_link_libraries(btlang_lang PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(btlang_lang PUBLIC ${CSV_LIBRARY})
target_include_directories(btlang_lang SYSTEM PUBLIC $<BUILD_INTERFACE:${CSV_INCLUDE_DIR}>)
