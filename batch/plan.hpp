#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/numbered_name.hpp"
#include "batch/files.hpp"

namespace reelay {

/// One of `count` stable shares of a batch. A file's share depends on its output's name alone.
struct Shard {
  int index = 0;
  int count = 1;

  bool holds(std::string_view output) const;
};

struct BatchSources {
  std::vector<std::string> inputs;  ///< Files and folders.
  std::string root;                 ///< If set, outputs mirror the tree from here down.
  std::string output_folder;
  std::string container;  ///< As `--container` names it; empty is MP4.
  std::vector<int> ladder;
  Shard shard;
};

struct BatchItem {
  std::string input;
  std::string output;   ///< Under the output folder. A ladder's files take their names from it.
  FileStamp stamp;      ///< Of the input, when it was found.
  std::string problem;  ///< Why the input cannot be read, if so.
};

struct BatchPlan {
  std::vector<BatchItem> items;  ///< In the order given; in a folder by name, and linked folders last.
  std::int64_t passed_over = 0;  ///< Hidden files, and files that are plainly not video.
  std::vector<NumberedFiles> sequences;  ///< Of pictures among those.
  std::chrono::system_clock::time_point made;
};

/// Finds the shard's files, and writes nothing. Throws a usage error if two inputs of any shard would share
/// an output, or if an output is an input.
BatchPlan plan_batch(const BatchSources& sources);

/// ".mkv" for "matroska".
std::string extension_for_container(std::string_view container);

}  // namespace reelay
