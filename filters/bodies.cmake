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

# The routines (see routine.hpp) likewise. The file some_name_routine.hpp has the struct SomeName.
file(GLOB routines CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_LIST_DIR}/*/*_routine.hpp)
set(includes "")
set(cases "")
foreach(routine IN LISTS routines)
  cmake_path(GET routine FILENAME file)
  string(REGEX MATCHALL "[a-z]+_" words ${file})
  set(type "")
  foreach(word IN LISTS words)
    string(REGEX MATCH "^(.)(.*)_$" word ${word})
    string(TOUPPER ${CMAKE_MATCH_1} initial)
    string(APPEND type ${initial}${CMAKE_MATCH_2})
  endforeach()
  string(APPEND includes "#include \"${routine}\"\n")
  string(APPEND cases "  if (name == routines::${type}::name) return visit(routines::${type}{});\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/routines.hpp CONTENT "#pragma once
#include <stdexcept>
#include <string>
${includes}
namespace reelay {
/// What `visit` makes of the routine of that name.
template <class Visit>
auto with_routine(std::string_view name, Visit visit) {
${cases}  throw std::logic_error(\"no routine is called \" + std::string(name));
}
}
")
