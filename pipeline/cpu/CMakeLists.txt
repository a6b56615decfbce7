file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_cpu STATIC ${sources})
target_link_libraries(reelay_cpu PRIVATE reelay_pipeline reelay_bodies reelay_vectors fmt::fmt TBB::tbb)
reelay_vector_sources(bodies.cpp network.cpp recolor.cpp routines.cpp tile.cpp)
