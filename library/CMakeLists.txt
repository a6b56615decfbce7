# The public library: one shared object that shows only include/reelay/. It is reelay::images, and reelay::reelay with
# OpenCV's headers. The Python module holds the same objects.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_library_objects OBJECT ${sources})
target_link_libraries(reelay_library_objects PUBLIC reelay_media reelay::opencv_core fmt::fmt)
reelay_optimise_lightly(reelay_library_objects)

# Callers catch the very class that the layers throw.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include/reelay)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/base/error.hpp ${CMAKE_CURRENT_BINARY_DIR}/include/reelay/error.hpp SYMBOLIC)
set(headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_include_directories(reelay_library_objects PUBLIC ${headers})

add_library(reelay_images SHARED)
add_library(reelay::images ALIAS reelay_images)
set_target_properties(reelay_images PROPERTIES
  OUTPUT_NAME reelay
  EXPORT_NAME images
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(reelay_images PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
target_link_libraries(reelay_images PRIVATE reelay_library_objects)
target_compile_features(reelay_images INTERFACE cxx_std_17)
target_include_directories(reelay_images PUBLIC ${headers})

add_library(reelay_library INTERFACE)
add_library(reelay::reelay ALIAS reelay_library)
set_target_properties(reelay_library PROPERTIES EXPORT_NAME reelay)
target_link_libraries(reelay_library INTERFACE reelay_images reelay::opencv_core)
