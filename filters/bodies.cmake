# Lists the filters' bodies (see body.hpp) in two files that both back ends include, so that a new one needs no line here.

file(GLOB bodies CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_LIST_DIR}/*/*_body.inl)
set(settings "")
set(definitions "")
set(cases "")
foreach(body IN LISTS bodies)
  string(REGEX REPLACE "_body.inl$" "" stem ${body})
  cmake_path(GET stem FILENAME name)
  string(APPEND settings "#include \"${stem}_settings.hpp\"\n")
  string(APPEND definitions "namespace ${name}_body {\n#include \"${body}\"\n}\n")
  string(APPEND cases "  if (name == \"${name}\") return visit(${name}_body::Body{}), true;\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/body_settings.hpp CONTENT "${settings}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/bodies.inl CONTENT "${definitions}
/// Calls `visit` with the body of that name, and says whether there is one.
template <class Visit>
bool with_body(std::string_view name, Visit visit) {
${cases}  return false;
}
")
add_library(reelay_bodies INTERFACE)
target_include_directories(reelay_bodies INTERFACE ${PROJECT_BINARY_DIR}/include)
