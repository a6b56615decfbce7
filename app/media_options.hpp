#pragma once

#include <string>

#include "app/options.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

/// `--start`, `--duration`, `--decoder`, `--input-color` and a camera's options.
void declare_reader(OptionList& options, ReaderOptions& reader);
/// `--codec`, `--crf` and the other encoder options, with `--overwrite`.
void declare_encoder(OptionList& options, EncoderOptions& encoder);

/// Every option of a conversion but its input and output, for the commands that run or explain one.
struct JobOptions {
  void declare(OptionList& options);
  void declare_all_but_chain(OptionList& options);
  ConvertJob job(std::string input, std::string output) const;

  Settings settings;
  ReaderOptions reader;
  EncoderOptions encoder;
  std::vector<int> ladder;
  BackendOptions backend;
};

}  // namespace reelay
