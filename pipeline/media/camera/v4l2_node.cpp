#include "pipeline/media/camera/v4l2_node.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <system_error>

namespace reelay {
namespace {

std::string fixed_text(std::span<const __u8> field) { return {field.begin(), std::ranges::find(field, 0)}; }

}  // namespace

std::string device_trouble(const std::string& path, int error) {
  switch (error) {
    case ENOENT:
    case ENODEV:
    case ENXIO: return fmt::format("{} is unplugged or does not exist", path);
    case EBUSY: return fmt::format("{} is busy: another program is using it", path);
    case EACCES:
    case EPERM: return fmt::format("no permission to use {}: add your user to the group 'video'", path);
    case ENOSPC:
      return fmt::format("the USB bus has no room for {}: try a smaller mode or another port", path);
    case ENOTTY: return fmt::format("{} is not a video device", path);
    default: return fmt::format("{} failed: {}", path, std::generic_category().message(error));
  }
}

V4l2Node::V4l2Node(const std::string& path, Fault fault) : file_(::open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  if (!file_ || !ask(VIDIOC_QUERYCAP, &capability_)) throw Error(fault, device_trouble(path, errno));
}

bool V4l2Node::ask(unsigned long request, void* argument) const {
  while (::ioctl(file_.get(), request, argument) != 0)
    if (errno != EINTR) return false;
  return true;
}

std::string V4l2Node::name() const { return fixed_text(capability_.card); }

bool V4l2Node::can(unsigned capability) const {
  // A webcam's second node, for metadata, differs from the first only in its own capabilities.
  const bool has_own = (capability_.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  return ((has_own ? capability_.device_caps : capability_.capabilities) & capability) != 0;
}

bool V4l2Node::is_loopback() const { return fixed_text(capability_.driver) == "v4l2 loopback"; }

}  // namespace reelay
