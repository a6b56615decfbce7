file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_filters STATIC ${sources})
target_link_libraries(reelay_filters PUBLIC reelay_options PRIVATE fmt::fmt)
