#pragma once

#include <atomic>
#include <optional>

#include "base/scratch_folder.hpp"
#include "pipeline/media/mux/carrier.hpp"
#include "pipeline/media/request/encoder_options.hpp"
#include "pipeline/media/request/names.hpp"

namespace reelay {

/// Writes an image sequence: a numbered file for each packet. The files wait in a hidden folder until all are
/// whole, so a run that does not finish changes nothing. Those of a recording get their names at once.
class FrameFiles final : public Carrier {
 public:
  /// Throws a usage error if the first name is taken and may not be replaced.
  FrameFiles(const OutputName& output, const EncoderOptions& options, Notify notify);

  void begin(const AVFormatContext& /*model*/) override {}
  void write(AvPacket packet) override;
  void finish() override;
  void interrupt() noexcept override { interrupted_ = true; }

 private:
  void give_names() const;
  void throw_if_interrupted() const;

  const std::string label_;
  const NumberedName name_;
  const bool overwrite_;
  const Notify notify_;
  const std::int64_t first_;
  std::int64_t next_;
  std::optional<ScratchFolder> drafts_;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace reelay
