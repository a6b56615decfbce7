# Pictures, the float64 model, and the fixtures that run plans on each processor.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_test_support STATIC ${sources})
target_link_libraries(reelay_test_support PUBLIC reelay_pipeline GTest::gtest PRIVATE reelay_vectors fmt::fmt)
reelay_optimise_lightly(reelay_test_support)

# Compiled in, so that the tests can be taken to another machine.
file(READ astronaut.ppm bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT astronaut.inc CONTENT "${bytes}")
target_include_directories(reelay_test_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
