add_executable(opencv_peer opencv.cpp)
target_link_libraries(opencv_peer PRIVATE reelay_pipeline OpenCV::imgproc fmt::fmt)

add_executable(mat_peer mat.cpp)
target_link_libraries(mat_peer PRIVATE reelay::reelay reelay_options OpenCV::imgproc fmt::fmt)
