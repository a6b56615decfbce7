# The public library, reelay::reelay: one shared object that shows only include/reelay/reelay.hpp.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_library SHARED ${sources})
add_library(reelay::reelay ALIAS reelay_library)
set_target_properties(reelay_library PROPERTIES
  OUTPUT_NAME reelay
  EXPORT_NAME reelay
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(reelay_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
target_link_libraries(reelay_library PUBLIC reelay::opencv_core PRIVATE reelay_media fmt::fmt)
target_compile_features(reelay_library INTERFACE cxx_std_17)

# Callers catch the very class that the layers throw.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/reelay)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/base/error.hpp ${CMAKE_CURRENT_BINARY_DIR}/include/reelay/error.hpp SYMBOLIC)
target_include_directories(reelay_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
reelay_optimise_lightly(reelay_library)
