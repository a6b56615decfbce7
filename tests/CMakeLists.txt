find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# GoogleTest's macros use __FILE__, which would tie each object in the compiler's cache to one folder.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>)

# The programs with the label `threads`, which are all that a ThreadSanitizer run builds.
add_custom_target(threaded_tests)

# reelay_add_tests(NAME FOLDERS folder... LIBRARIES target... [LABELS label...])
# One GoogleTest program from the *.cpp files of the folders.
function(reelay_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES;LABELS")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} fmt::fmt GTest::gmock GTest::gtest_main)
  # Optimising test code takes longer than running it.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS "${arg_LABELS}")
  if("threads" IN_LIST arg_LABELS)
    add_dependencies(threaded_tests ${name})
  endif()
endfunction()

add_subdirectory(fuzz)
reelay_add_tests(batch_tests FOLDERS batch LIBRARIES reelay_batch LABELS threads)
reelay_add_tests(text_tests FOLDERS base filters/text LIBRARIES reelay_filters rapidcheck)
reelay_add_tests(model_tests FOLDERS filters/models LIBRARIES reelay_filters reelay_onnx_messages flatbuffers::headers)

add_subdirectory(support)
reelay_add_tests(pixel_tests FOLDERS pixels LIBRARIES reelay_test_support)

if(REELAY_GUI)
  reelay_add_tests(ui_tests FOLDERS ui LIBRARIES reelay_player rapidcheck LABELS threads)
endif()

reelay_add_tests(camera_tests FOLDERS pipeline/media/camera LIBRARIES reelay_media)
# Also preloaded into the programs that tests run beside Reelay, so it has no sanitizers.
add_library(stand_in_v4l2 SHARED stand_in/v4l2.cpp)
target_link_libraries(stand_in_v4l2 PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(stand_in_v4l2 PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
# Loaded by FFmpeg in place of NVIDIA's driver. Its tests skip without FFmpeg's copy of NVIDIA's headers.
find_file(NVCODEC_LOADER_HEADER ffnvcodec/dynlink_loader.h)
if(NVCODEC_LOADER_HEADER)
  add_library(stand_in_nvenc SHARED stand_in/nvenc.cpp)
  set_target_properties(stand_in_nvenc PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
  file(READ ${NVCODEC_LOADER_HEADER} loader)
  string(REGEX MATCHALL "\"cu[A-Z][A-Za-z0-9_]*\"" idle_functions "${loader}")
  list(REMOVE_DUPLICATES idle_functions)
  list(FILTER idle_functions EXCLUDE REGEX "\"cu(DeviceGetCount|DeviceGet|DeviceComputeCapability|CtxCreate_v2)\"")
  list(TRANSFORM idle_functions REPLACE "\"(.*)\"" "LINKER:--defsym=\\1=succeed_idly")
  target_link_options(stand_in_nvenc PRIVATE ${idle_functions})
endif()
reelay_add_tests(media_tests FOLDERS pipeline/media LIBRARIES reelay_media PkgConfig::ffmpeg)
target_link_options(media_tests PRIVATE LINKER:--wrap=pread,--wrap=writev,--wrap=fdatasync,--wrap=renameat2)

add_subdirectory(peers)
reelay_add_tests(pipeline_tests FOLDERS pipeline/core LIBRARIES reelay_test_support reelay_bench LABELS threads)

if(REELAY_HAS_CUDA)
  reelay_add_tests(cuda_tests FOLDERS pipeline/cuda LIBRARIES reelay_test_support reelay_bench reelay_cuda_runtime)
  file(STRINGS pipeline/cuda/faults_test.cpp wrapped REGEX "^[A-Z_]+\\(cuda[A-Za-z0-9]+\\)$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pipeline/cuda/faults_test.cpp)
  list(TRANSFORM wrapped REPLACE ".*\\((.*)\\)" "LINKER:--wrap=\\1")
  target_link_options(cuda_tests PRIVATE ${wrapped})
endif()

reelay_add_tests(library_tests FOLDERS library LIBRARIES reelay::reelay reelay_options OpenCV::imgproc Threads::Threads
  $<TARGET_NAME_IF_EXISTS:reelay_cuda_runtime>)
target_compile_definitions(library_tests PRIVATE REELAY_HAS_CUDA=$<BOOL:${REELAY_HAS_CUDA}>)
