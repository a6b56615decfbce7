add_executable(opencv_peer opencv.cpp)
target_link_libraries(opencv_peer PRIVATE reelay_pipeline OpenCV::imgproc fmt::fmt)
