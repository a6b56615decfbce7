# What the desktop app knows and does, with no window: tests run it without a display.
file(GLOB sources CONFIGURE_DEPENDS model/*.cpp player/*.cpp)
add_library(reelay_player STATIC ${sources})
target_link_libraries(reelay_player
  PUBLIC reelay_media reelay_bench
  PRIVATE reelay_download fmt::fmt nlohmann_json::nlohmann_json OpenCV::imgproc PkgConfig::sdl)

# The window: the only target that sees Dear ImGui, GLFW and OpenGL.
file(GLOB sources CONFIGURE_DEPENDS *.cpp panels/*.cpp widgets/*.cpp window/*.cpp)
add_library(reelay_ui STATIC ${sources})
target_link_libraries(reelay_ui PUBLIC reelay_player PRIVATE fmt::fmt imgui::imgui PkgConfig::window)
if(REELAY_HAS_CUDA)
  target_link_libraries(reelay_ui PRIVATE CUDA::cudart_static)
endif()
set_source_files_properties(window/cuda_interop.cpp PROPERTIES
  COMPILE_DEFINITIONS REELAY_HAS_INTEROP=$<BOOL:${REELAY_HAS_CUDA}>)
reelay_optimise_lightly(reelay_player reelay_ui)
