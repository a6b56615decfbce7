#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include "pipeline/media/mux/container_kind.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {

/// Writes packets into a container in an `OutputFile`. For one thread at a time.
class Muxer {
 public:
  Muxer(const ContainerKind& kind, OutputFile& file);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;

  const ContainerKind& kind() const { return kind_; }
  /// For tags and chapters, before `begin`.
  AVFormatContext& context() { return *context_; }
  AVStream& add_stream();

  /// Writes the header. Throws a usage error if the container refuses a stream.
  void begin();
  void write(const AVStream& stream, AvPacket packet, AVRational time_base);
  void finish();

 private:
  struct Callbacks;

  /// An error in a callback wins over the code that FFmpeg made of it.
  void check(int result, Fault fault) const;

  const ContainerKind& kind_;
  OutputFile& file_;
  std::exception_ptr failure_;
  std::int64_t read_position_ = 0;
  std::vector<std::int64_t> last_times_;
  AvIo io_;
  AvIo read_back_;
  std::unique_ptr<AVFormatContext, decltype(&avformat_free_context)> context_;
};

}  // namespace reelay
