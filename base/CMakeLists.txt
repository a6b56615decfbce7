# What any program needs: errors, text, files, channels and clocks. Nothing here knows of video.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_base STATIC ${sources})
target_link_libraries(reelay_base PUBLIC reelay_options PRIVATE fmt::fmt PkgConfig::crypto)
reelay_optimise_lightly(reelay_base)
