# What btlang and fzn-btlang both need from the operating system.
file(GLOB support_sources CONFIGURE_DEPENDS *.cpp)
add_library(btlang_cli_support STATIC ${support_sources})
target_link_libraries(btlang_cli_support PUBLIC ${GMP_LIBRARY})
