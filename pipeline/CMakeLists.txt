# Plans, frames, scheduling and threads, with a folder for each back end. No SDK headers outside those.
file(GLOB sources CONFIGURE_DEPENDS *.cpp plan/*.cpp)
add_library(reelay_pipeline STATIC ${sources})
target_link_libraries(reelay_pipeline
  PUBLIC reelay_filters Threads::Threads
  PRIVATE reelay_cpu reelay_cuda fmt::fmt PkgConfig::xxhash OpenCV::imgproc)

add_subdirectory(bench)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(media)
