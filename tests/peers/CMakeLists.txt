add_executable(opencv_peer opencv.cpp)
target_link_libraries(opencv_peer PRIVATE reelay_pipeline OpenCV::imgproc fmt::fmt)

add_executable(mat_peer mat.cpp)
target_link_libraries(mat_peer PRIVATE reelay::reelay reelay_options OpenCV::imgproc fmt::fmt)

add_executable(network_peer network.cpp)
target_link_libraries(network_peer PRIVATE reelay_test_support reelay_bench nlohmann_json::nlohmann_json fmt::fmt)
reelay_optimise_lightly(network_peer)
