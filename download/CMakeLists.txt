# Getting the models. A target of its own, so that the public library does not link libcurl.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_download STATIC ${sources})
target_link_libraries(reelay_download PUBLIC reelay_filters PRIVATE fmt::fmt PkgConfig::curl)
reelay_optimise_lightly(reelay_download)
