file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_filters STATIC ${sources})
target_link_libraries(reelay_filters PUBLIC reelay_base PRIVATE fmt::fmt reelay_onnx_messages flatbuffers::headers PkgConfig::text)

include(bodies.cmake)

# Programs in the build tree find the shipped presets beside themselves.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets/presets ${PROJECT_BINARY_DIR}/presets SYMBOLIC)
