# The program: its commands, and the wiring between them and the layers below.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT TARGET reelay_ui)
  list(FILTER sources EXCLUDE REGEX "/play[^/]*$")
endif()
add_executable(reelay ${sources})
target_compile_definitions(reelay PRIVATE
  REELAY_VERSION="${PROJECT_VERSION}"
  REELAY_HAS_UI=$<TARGET_EXISTS:reelay_ui>)
target_link_libraries(reelay PRIVATE
  $<TARGET_NAME_IF_EXISTS:reelay_ui> reelay_batch reelay_bench reelay_download
  fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
# CLI11 and nlohmann/json are slow to optimise. -O0 will not do: the linker keeps this code's copy of every inline
# function that it shares with the engine, which would cost each frame a microsecond.
target_compile_options(reelay PRIVATE -O1)
