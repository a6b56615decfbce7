#pragma once

#include <string>

#include <span>
#include "app/options.hpp"
#include "pipeline/media/job/convert_job.hpp"

namespace reelay {

/// Every option of a conversion but its input and output, for the commands that run or explain one.
struct JobArguments {
  void declare(OptionList& options);
  void declare_all_but_chain(OptionList& options);
  ConvertJob job(std::span<const std::string> inputs, std::string output) const;

  ConvertJob given;  ///< Without its names and threads.
  BackendOptions backend;
};

/// The positional argument INPUT, which may be repeated.
Option& declare_inputs(OptionList& options, std::string help, std::vector<std::string>& inputs);

}  // namespace reelay
