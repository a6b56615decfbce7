# Lists the filters' bodies in files that both back ends include, so that a new one needs no line here.

# For the files NAME_SUFFIX.inl, generated/KIND_settings.hpp has their settings, and generated/KIND.inl their code.
function(list_bodies kind suffix)
  file(GLOB bodies CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_LIST_DIR}/*/*_${suffix}.inl)
  foreach(text settings names definitions cases)
    set(${text} "")
  endforeach()
  foreach(body IN LISTS bodies)
    list(FIND bodies ${body} number)
    string(REGEX REPLACE "_${suffix}.inl$" "" stem ${body})
    cmake_path(GET stem FILENAME name)
    string(APPEND settings "#include \"${stem}_settings.hpp\"\n")
    string(APPEND names "  if (name == \"${name}\") return ${number};\n")
    string(APPEND definitions "namespace ${name}_body {\n#include \"${body}\"\n}\n")
    string(APPEND cases "  if (number == ${number}) return visit(${name}_body::Body{});\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/${kind}_settings.hpp CONTENT "#pragma once
#include <stdexcept>
#include <string>
${settings}
namespace reelay {
inline int number_of_${kind}(std::string_view name) {
${names}  throw std::logic_error(\"no body is called \" + std::string(name));
}
}
")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/${kind}.inl CONTENT "${definitions}
/// Calls `visit` with the body that has this number, which comes from `number_of_${kind}`.
template <class Visit>
constexpr void with_${kind}(int number, Visit visit) {
${cases}  __builtin_unreachable();
}
")
endfunction()

list_bodies(body body) # See body.hpp.
list_bodies(color_body color) # See color_body.hpp.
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
