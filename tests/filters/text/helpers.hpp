#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/error.hpp"

namespace reelay {

/// The message of the usage error that `action` must throw.
template <class Action>
std::string usage_error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::usage);
    return error.what();
  }
  ADD_FAILURE() << "nothing was refused";
  return "";
}

}  // namespace reelay
