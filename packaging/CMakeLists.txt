# What `cmake --install` puts where, and the Debian package that `cpack` makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program looks for its presets in ../share, so these two folders are fixed.
install(TARGETS reelay DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/presets DESTINATION share/reelay)

add_custom_command(OUTPUT reelay.1
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page $<TARGET_FILE:reelay> reelay.1
  DEPENDS reelay make-man-page
  VERBATIM)
add_custom_target(man_page ALL DEPENDS reelay.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/reelay.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME reelay DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh reads the first folder under /usr, and every zsh the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES completion.zsh RENAME _reelay DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
if(REELAY_GUI)
  install(FILES ${PROJECT_SOURCE_DIR}/assets/reelay.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES ${PROJECT_SOURCE_DIR}/assets/reelay.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/reelay)
install(TARGETS reelay_library reelay_images EXPORT reelay-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/library/include/reelay DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/base/error.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/reelay)
install(EXPORT reelay-targets NAMESPACE reelay:: DESTINATION ${package_folder})
configure_file(reelay-config.cmake.in reelay-config.cmake @ONLY)
write_basic_package_version_file(reelay-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${CMAKE_CURRENT_BINARY_DIR}/reelay-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/reelay-config-version.cmake
  ${PROJECT_SOURCE_DIR}/third_party/opencv_core.cmake
  DESTINATION ${package_folder})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/third_party/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices)
# The notices of what is compiled into the binaries, where the system has them.
set(compiled_in libcli11-dev libfmt-dev libhwy-dev nlohmann-json3-dev libflatbuffers-dev libonnx-dev)
if(REELAY_GUI)
  list(APPEND compiled_in libimgui-dev libstb-dev)
endif()
foreach(package IN LISTS compiled_in)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} RENAME ${package}.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)
endforeach()
if(REELAY_HAS_CUDA)
  install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt RENAME cuda.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices OPTIONAL)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Reelay project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "Filters files, folders and cameras on an NVIDIA GPU or on the CPU,\nwith a C++ library for OpenCV pictures.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libopencv-core-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
if(REELAY_GUI)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", fonts-inter")
endif()
include(CPack)
