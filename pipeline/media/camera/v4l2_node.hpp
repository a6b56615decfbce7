#pragma once

#include <linux/videodev2.h>

#include <string>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace reelay {

/// What an errno from a video device means, in words that say what to do.
std::string device_trouble(const std::string& path, int error);

/// An open V4L2 device, for questions and settings.
class V4l2Node {
 public:
  /// Throws an error of this `fault` that names the cause.
  V4l2Node(const std::string& path, Fault fault);

  /// False, with errno set, if the driver refuses.
  bool ask(unsigned long request, void* argument) const;
  int descriptor() const { return file_.get(); }

  std::string name() const;
  bool can(unsigned capability) const;
  bool is_loopback() const;

 private:
  Descriptor file_;
  v4l2_capability capability_{};
};

}  // namespace reelay
