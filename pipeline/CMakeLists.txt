# Plans, frames, scheduling and threads. No SDK headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_pipeline STATIC ${sources})
target_link_libraries(reelay_pipeline
  PUBLIC reelay_filters Threads::Threads
  PRIVATE fmt::fmt PkgConfig::xxhash OpenCV::imgproc)

add_subdirectory(media)
