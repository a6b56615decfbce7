#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include "base/scratch_folder.hpp"
#include "filters/people/models.hpp"

/// For the start of a test, or of a fixture's `SetUp`.
#define SKIP_WITHOUT_MODELS()                                          \
  if (!std::ranges::all_of(reelay::model_files(), reelay::is_present)) \
  GTEST_SKIP() << "the models are missing; `reelay models get` downloads them"

namespace reelay {

/// Sets an environment variable while it lives. No other thread may be running at either end.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    ::setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { before_ ? ::setenv(name_, before_->c_str(), 1) : ::unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// While it lives, the models are looked for in a new, empty folder.
class EmptyModelsFolder {
 private:
  ScratchFolder folder_;
  ScopedVariable variable_{"REELAY_MODELS", folder_.path()};
};

}  // namespace reelay
