add_library(reelay_cuda STATIC absent.cpp)
target_link_libraries(reelay_cuda PRIVATE reelay_pipeline)
