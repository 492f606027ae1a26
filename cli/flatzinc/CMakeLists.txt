find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fzn-btlang ${sources})
target_link_libraries(fzn-btlang PRIVATE btlang_flatzinc btlang_runtime btlang_cli_support CLI11::CLI11)
target_compile_definitions(fzn-btlang PRIVATE BTLANG_VERSION="${PROJECT_VERSION}")
add_dependencies(programs fzn-btlang)

# The build folder's configuration reads the library from the source.
set(mznlib ${CMAKE_CURRENT_SOURCE_DIR}/mznlib)
set(executable ${PROJECT_BINARY_DIR}/fzn-btlang)
configure_file(btlang.msc.in ${PROJECT_BINARY_DIR}/btlang.msc @ONLY)

# The installed one has relative paths, so that it serves under any prefix.
set(minizinc_folder ${CMAKE_INSTALL_DATADIR}/minizinc)
set(mznlib ../btlang)
file(RELATIVE_PATH executable ${CMAKE_INSTALL_FULL_DATADIR}/minizinc/solvers
     ${CMAKE_INSTALL_FULL_BINDIR}/fzn-btlang)
configure_file(btlang.msc.in btlang.msc @ONLY)

install(TARGETS fzn-btlang)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/btlang.msc DESTINATION ${minizinc_folder}/solvers)
install(DIRECTORY mznlib/ DESTINATION ${minizinc_folder}/btlang)
