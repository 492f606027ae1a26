file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(btlang_flatzinc STATIC ${sources})
target_link_libraries(btlang_flatzinc PUBLIC btlang_lang PRIVATE taocpp::pegtl)
