// A library to preload that stands in for the kernel's V4L2 devices, so that the real libavdevice can be
// tested with no camera. It answers for every /dev/videoN, so no real device is ever touched.
//
// /dev/videoN exists while the file videoN does in the folder that STAND_IN_V4L2 names. Its words say what it
// is:
//
//   camera      320x240@30 and 1280x720@10 in YUYV, and 1280x720@30 in MJPEG, which repeats videoN.jpg
//   busy, forbidden
//   bt709       states BT.709 in full range
//   flaky       every fifth frame is bad
//   loopback    a v4l2loopback output: formats go to videoN.formats, and frames to videoN.frames
//               As version 0.12 does, it stays taken after a sender that never called VIDIOC_STREAMON
//   recent      with loopback: refuses that call and needs none, as version 0.15 does
//   bound       with loopback: insists on 96x64 I420
//
// A YUYV frame is Y 81, Cb 90, Cr 240, which is red in BT.601.

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

namespace {

using Microseconds = std::chrono::microseconds;

struct Mode {
  __u32 fourcc, width, height, rate;
};

constexpr std::array<Mode, 3> modes{{{V4L2_PIX_FMT_YUYV, 320, 240, 30},
                                     {V4L2_PIX_FMT_YUYV, 1280, 720, 10},
                                     {V4L2_PIX_FMT_MJPEG, 1280, 720, 30}}};
constexpr __u32 buffer_count = 4;
constexpr __u32 buffer_bytes = 1280 * 720 * 2;

bool is_video_path(const char* path) { return std::string_view(path).starts_with("/dev/video"); }

std::string file_for(const char* path) {
  const char* folder = std::getenv("STAND_IN_V4L2");
  return folder == nullptr ? "" : folder + std::string(path).substr(std::strlen("/dev"));
}

std::string contents(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

bool exists(const std::string& file) { return std::ifstream(file).is_open(); }

Microseconds now() {
  return std::chrono::duration_cast<Microseconds>(std::chrono::steady_clock::now().time_since_epoch());
}

/// An open device. Its descriptor is a memory file, so that `mmap` needs no help. Methods return an errno.
struct Node {
  bool is(const char* word) const { return words.find(word) != std::string::npos; }

  int describe(v4l2_capability& capability) const {
    const bool loopback = is("loopback");
    const bool takes_video = loopback && !exists(file + ".taken");
    capability = {.device_caps = static_cast<__u32>(
                      V4L2_CAP_STREAMING | (takes_video ? V4L2_CAP_VIDEO_OUTPUT : V4L2_CAP_VIDEO_CAPTURE))};
    capability.capabilities = capability.device_caps | V4L2_CAP_DEVICE_CAPS;
    std::ranges::copy(std::string_view(loopback ? "v4l2 loopback" : "uvcvideo"), capability.driver);
    std::ranges::copy(std::string_view(loopback ? "Stand-in loopback" : "Stand-in camera"), capability.card);
    return 0;
  }

  static int list_format(v4l2_fmtdesc& format) {
    if (format.index > 1) return EINVAL;
    format.pixelformat = modes.at(format.index + 1).fourcc;
    return 0;
  }

  static int list_size(v4l2_frmsizeenum& size) {
    __u32 index = 0;
    for (const Mode& mode : modes) {
      if (mode.fourcc != size.pixel_format || index++ != size.index) continue;
      size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
      size.discrete = {mode.width, mode.height};
      return 0;
    }
    return EINVAL;
  }

  static const Mode& find_mode(__u32 fourcc, __u32 width) {
    const auto* found =
        std::ranges::find_if(modes, [&](Mode mode) { return mode.fourcc == fourcc && mode.width == width; });
    return found == modes.end() ? modes[0] : *found;
  }

  static int list_rate(v4l2_frmivalenum& rate) {
    rate.type = V4L2_FRMIVAL_TYPE_DISCRETE;
    rate.discrete = {1, find_mode(rate.pixel_format, rate.width).rate};
    return rate.index == 0 ? 0 : EINVAL;
  }

  int get_format(v4l2_pix_format& format) const {
    format = {
        .width = mode.width, .height = mode.height, .pixelformat = mode.fourcc, .field = V4L2_FIELD_NONE};
    format.colorspace = is("bt709") ? V4L2_COLORSPACE_REC709 : V4L2_COLORSPACE_SRGB;
    format.quantization = is("bt709") ? V4L2_QUANTIZATION_FULL_RANGE : V4L2_QUANTIZATION_DEFAULT;
    format.priv = V4L2_PIX_FMT_PRIV_MAGIC;
    return 0;
  }

  int set_format(v4l2_pix_format& format) {
    if (is("busy")) return EBUSY;
    if (!is("loopback")) {
      mode = find_mode(format.pixelformat, format.width);
      return get_format(format);
    }
    if (!is("recent")) std::ofstream(file + ".taken").put('\n');
    if (is("bound"))
      format = {.width = 96, .height = 64, .pixelformat = V4L2_PIX_FMT_YUV420, .bytesperline = 96};
    std::ofstream(file + ".formats", std::ios::app)
        << format.width << 'x' << format.height << ' '
        << std::string_view(reinterpret_cast<const char*>(&format.pixelformat), 4) << '\n';
    return 0;
  }

  int start_stream() {
    if (is("recent")) return EINVAL;
    unlink((file + ".taken").c_str());
    began = now();
    return 0;
  }

  std::string picture(bool bad) const {
    if (mode.fourcc == V4L2_PIX_FMT_MJPEG) return bad ? std::string(900, 'x') : contents(file + ".jpg");
    std::string row;
    for (__u32 x = 0; x < mode.width; x += 2) row += "\x51\x5a\x51\xf0";
    std::string pixels;
    for (__u32 y = 0; y < mode.height; ++y) pixels += row;
    return pixels;
  }

  int dequeue(int descriptor, v4l2_buffer& buffer) {
    const Microseconds period(1'000'000 / mode.rate);
    // As in a driver, frames for which no buffer was waiting are lost.
    sequence = std::max<long>(sequence, (now() - began) / period - std::ssize(queued));
    const Microseconds due = began + period * (sequence + 1);
    if (queued.empty() || now() < due) return EAGAIN;
    const bool bad = is("flaky") && ++delivered % 5 == 0;
    const std::string bytes = picture(bad);
    buffer.index = queued.front();
    queued.pop_front();
    buffer.bytesused = pwrite(descriptor, bytes.data(), bytes.size(), buffer.index * buffer_bytes);
    buffer.flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC |
                   (bad && mode.fourcc == V4L2_PIX_FMT_YUYV ? V4L2_BUF_FLAG_ERROR : 0);
    buffer.timestamp = {due.count() / 1'000'000, due.count() % 1'000'000};
    buffer.sequence = sequence++;
    return 0;
  }

  int answer(int descriptor, unsigned request, void* argument) {
    if (!exists(file)) return ENODEV;
    auto* buffer = static_cast<v4l2_buffer*>(argument);
    switch (request) {
      case VIDIOC_QUERYCAP: return describe(*static_cast<v4l2_capability*>(argument));
      case VIDIOC_ENUM_FMT: return list_format(*static_cast<v4l2_fmtdesc*>(argument));
      case VIDIOC_ENUM_FRAMESIZES: return list_size(*static_cast<v4l2_frmsizeenum*>(argument));
      case VIDIOC_ENUM_FRAMEINTERVALS: return list_rate(*static_cast<v4l2_frmivalenum*>(argument));
      case VIDIOC_G_FMT: return get_format(static_cast<v4l2_format*>(argument)->fmt.pix);
      case VIDIOC_S_FMT: return set_format(static_cast<v4l2_format*>(argument)->fmt.pix);
      case VIDIOC_S_PARM:
        if (const auto* asked = static_cast<v4l2_streamparm*>(argument);
            asked->type == V4L2_BUF_TYPE_VIDEO_OUTPUT) {
          const v4l2_fract period = asked->parm.output.timeperframe;
          std::ofstream(file + ".rate") << static_cast<double>(period.denominator) / period.numerator;
        }
        [[fallthrough]];
      case VIDIOC_G_PARM:
        static_cast<v4l2_streamparm*>(argument)->parm.capture = {V4L2_CAP_TIMEPERFRAME, 0, {1, mode.rate}};
        return 0;
      case VIDIOC_G_INPUT: *static_cast<int*>(argument) = 0; return 0;
      case VIDIOC_REQBUFS: static_cast<v4l2_requestbuffers*>(argument)->count = buffer_count; return 0;
      case VIDIOC_QUERYBUF:
        buffer->length = buffer_bytes;
        buffer->m.offset = buffer->index * buffer_bytes;
        return 0;
      case VIDIOC_QBUF: queued.push_back(buffer->index); return 0;
      case VIDIOC_DQBUF: return dequeue(descriptor, *buffer);
      case VIDIOC_STREAMON: return start_stream();
      case VIDIOC_ENUMINPUT:
      case VIDIOC_S_INPUT:
      case VIDIOC_STREAMOFF: return 0;
      default: return ENOTTY;
    }
  }

  std::string file;
  std::string words;
  Mode mode = modes[0];
  std::deque<__u32> queued;
  Microseconds began{};
  long sequence = 0;
  long delivered = 0;
};

/// Never destroyed, since files are still closed while a program exits.
struct Nodes {
  std::recursive_mutex mutex;
  std::map<int, Node> by_descriptor;
};

Nodes& nodes() {
  static auto* const all = new Nodes;
  return *all;
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int refuse(int error) {
  errno = error;
  return -1;
}

int open_path(const char* path, int flags, mode_t permissions) {
  if (!is_video_path(path)) return real<int(const char*, int, ...)>("open64")(path, flags, permissions);
  Node node{.file = file_for(path), .words = contents(file_for(path))};
  if (!exists(node.file)) return refuse(ENOENT);
  if (node.is("forbidden")) return refuse(EACCES);
  const int descriptor = node.is("loopback")
                             ? open_path((node.file + ".frames").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600)
                             : memfd_create("camera", MFD_CLOEXEC);
  if (!node.is("loopback") && ftruncate(descriptor, buffer_count * buffer_bytes) != 0) return -1;
  const std::scoped_lock lock(nodes().mutex);
  nodes().by_descriptor[descriptor] = node;
  return descriptor;
}

}  // namespace

// These take the C library's names at the link, and so need not repeat its declarations.
extern "C" {
int stand_in_open(const char* path, int flags, ...) asm("open");
int stand_in_open64(const char* path, int flags, ...) asm("open64") __attribute__((alias("open")));
int stand_in_access(const char* path, int mode) asm("access");
int stand_in_close(int descriptor) asm("close");
int stand_in_ioctl(int descriptor, unsigned long request, void* argument) asm("ioctl");
}

int stand_in_open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t permissions =
      (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return open_path(path, flags, permissions);
}

int stand_in_access(const char* path, int mode) {
  if (is_video_path(path)) return exists(file_for(path)) ? 0 : refuse(ENOENT);
  return real<int(const char*, int)>("access")(path, mode);
}

int stand_in_close(int descriptor) {
  {
    const std::scoped_lock lock(nodes().mutex);
    nodes().by_descriptor.erase(descriptor);
  }
  return real<int(int)>("close")(descriptor);
}

int stand_in_ioctl(int descriptor, unsigned long request, void* argument) {
  std::unique_lock lock(nodes().mutex);
  const auto node = nodes().by_descriptor.find(descriptor);
  if (node != nodes().by_descriptor.end()) {
    const int error = node->second.answer(descriptor, request, argument);
    return error == 0 ? 0 : refuse(error);
  }
  lock.unlock();
  return real<int(int, unsigned long, ...)>("ioctl")(descriptor, request, argument);
}
