cmake_minimum_required(VERSION 3.25)
if(SKBUILD)
  include(third_party/wheel.cmake)
endif()
project(reelay VERSION 0.1.0 DESCRIPTION "Real-time video filters on CUDA graphs" LANGUAGES C CXX)

option(REELAY_CUDA "Build the CUDA back end if a CUDA Toolkit is found" ON)
option(REELAY_GUI "Build the desktop app, which needs Dear ImGui, GLFW, OpenGL and SDL" ${PROJECT_IS_TOP_LEVEL})
option(REELAY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(REELAY_ASSERTIONS "Check the code's own assertions, as builds with tests always do" OFF)
option(REELAY_PYTHON "Build the Python package, which needs nanobind" OFF)
option(REELAY_CCACHE "Compile through ccache if it is installed" ${PROJECT_IS_TOP_LEVEL})
option(REELAY_WERROR "Treat warnings as errors" OFF)
set(REELAY_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The layers also go into a shared library, which shows none of their names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(third_party/dependencies.cmake)
if(REELAY_CCACHE)
  include(third_party/ccache.cmake)
endif()

# What every target of ours is compiled with.
add_library(reelay_options INTERFACE)
target_include_directories(reelay_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(reelay_options INTERFACE REELAY_ASSERTIONS=$<OR:$<BOOL:${REELAY_TESTS}>,$<BOOL:${REELAY_ASSERTIONS}>>)
# Only explicit multiply-adds are fused, so that the CPU and the GPU give the same bits.
target_compile_options(reelay_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off>
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${REELAY_WERROR}>>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When optimising, GCC 12 reports an impossible overlap in `"text" + std::string`.
  target_compile_options(reelay_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(REELAY_SANITIZE)
  target_compile_options(reelay_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${REELAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer>)
  target_link_options(reelay_options INTERFACE -fsanitize=${REELAY_SANITIZE})
  if(REELAY_SANITIZE MATCHES thread)
    target_compile_definitions(reelay_options INTERFACE REELAY_THREAD_SANITIZER)
  endif()
endif()

# For targets whose code runs once a frame at most and touches no pixel: optimising more only doubles their build time.
function(reelay_optimise_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()

add_subdirectory(base)
add_subdirectory(filters)
add_subdirectory(pipeline)
add_subdirectory(library)
# Another project that takes Reelay in, as with FetchContent, gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(download)
if(REELAY_PYTHON)
  add_subdirectory(library/python)
endif()
# pip gets the Python package alone.
if(SKBUILD)
  return()
endif()

add_subdirectory(batch)
if(REELAY_GUI)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
if(NOT REELAY_SANITIZE)
  add_subdirectory(packaging)
endif()

if(REELAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT REELAY_SANITIZE)
    add_subdirectory(examples)
  endif()
endif()
