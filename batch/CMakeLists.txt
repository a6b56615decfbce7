# Many files in one command: finding them, the record of what is done, worker processes and Slurm.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reelay_batch STATIC ${sources})
target_link_libraries(reelay_batch
  PUBLIC reelay_media
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)
reelay_optimise_lightly(reelay_batch)
