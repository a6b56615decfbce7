# The Python package. pip installs it through pyproject.toml; in a build folder it lies under python/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are not made to be compiled as one, and are not ours to lint.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(reelay_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN reelay ${sources})
set(package ${PROJECT_BINARY_DIR}/python/reelay)
set_target_properties(reelay_python PROPERTIES
  OUTPUT_NAME _core
  UNITY_BUILD ON
  EXPORT_COMPILE_COMMANDS ON
  LIBRARY_OUTPUT_DIRECTORY ${package}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(reelay_python PRIVATE REELAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(reelay_python PRIVATE reelay_library_objects reelay_download)
target_link_options(reelay_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
add_custom_command(TARGET reelay_python POST_BUILD
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/list-libraries $<TARGET_FILE:reelay_python> ${package}/libraries.txt
  VERBATIM)

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS reelay/*.py reelay/*.pyi reelay/py.typed)
foreach(file IN LISTS files ITEMS ${PROJECT_SOURCE_DIR}/assets/presets)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS reelay_python DESTINATION reelay)
  install(FILES ${package}/libraries.txt DESTINATION reelay)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/presets DESTINATION reelay)
endif()
