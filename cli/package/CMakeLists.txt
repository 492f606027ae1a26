# What `cmake --install` and CPack deliver. The MiniZinc solver has its own rules in cli/flatzinc.
include(CMakePackageConfigHelpers)

install(TARGETS btlang)

# Installs what the program prints for some options.
function(install_printed file destination)
  add_custom_command(OUTPUT ${file} COMMAND btlang ${ARGN} > ${file} DEPENDS btlang VERBATIM)
  add_custom_target(print_${file} ALL DEPENDS ${file})
  add_dependencies(programs print_${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination})
endfunction()

install_printed(btlang.1 ${CMAKE_INSTALL_MANDIR}/man1 --manual)
install_printed(btlang.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions --completion bash)
install_printed(_btlang ${CMAKE_INSTALL_DATADIR}/zsh/site-functions --completion zsh)
# Under /usr, Debian's zsh looks here instead.
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_btlang DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install_printed(btlang.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d --completion fish)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The C++ interface: lang/lang.hpp, lang/data/data.hpp and runtime/runtime.hpp, and the headers around them.
set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/btlang)
foreach(folder lang lang/value runtime/model)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.hpp)
  install(FILES ${headers} DESTINATION ${include_folder}/${folder})
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/lang/data/data.hpp ${PROJECT_SOURCE_DIR}/lang/data/puzzle_format.hpp
        DESTINATION ${include_folder}/lang/data)
install(FILES ${PROJECT_SOURCE_DIR}/runtime/runtime.hpp DESTINATION ${include_folder}/runtime)

foreach(library model runtime lang)
  set_target_properties(btlang_${library} PROPERTIES EXPORT_NAME ${library})
  target_compile_features(btlang_${library} INTERFACE cxx_std_20)
  install(TARGETS btlang_${library} EXPORT btlang INCLUDES DESTINATION ${include_folder})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/btlang)
install(EXPORT btlang NAMESPACE btlang:: FILE btlang-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(btlang-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES btlang-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/btlang-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The btlang project")
set(CPACK_PACKAGE_DESCRIPTION "Solves, counts and optimises constraint problems written in .bt files.
It also serves as a MiniZinc solver and as a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "minizinc, parallel, libfmt-dev, libgmp-dev, libtbb-dev, libcsv-dev")
include(CPack)
