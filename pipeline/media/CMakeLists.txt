# Files, codecs and containers: the only target that sees FFmpeg.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_media STATIC ${sources})
target_link_libraries(reelay_media PUBLIC reelay_pipeline PRIVATE fmt::fmt PkgConfig::ffmpeg)
reelay_optimise_lightly(reelay_media)
