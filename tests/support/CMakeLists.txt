# Pictures, the float64 model, and the fixtures that run plans on each processor.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_test_support STATIC ${sources})
target_link_libraries(reelay_test_support PUBLIC reelay_pipeline GTest::gtest PRIVATE reelay_vectors fmt::fmt)
reelay_optimise_lightly(reelay_test_support)
