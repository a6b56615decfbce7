# The sweep behind `reelay bench`, and its table and page.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_bench STATIC ${sources})
target_link_libraries(reelay_bench PUBLIC reelay_pipeline PRIVATE fmt::fmt)
