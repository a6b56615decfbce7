#pragma once

#include <memory>
#include <optional>

#include "pipeline/media/read/frame_table.hpp"

namespace reelay {

/// A seekable input's frames by their numbers. For one thread at a time.
class NumberedSource {
 public:
  virtual ~NumberedSource() = default;

  virtual const FrameTable& table() const = 0;
  /// As `ExactReader::read`.
  virtual std::optional<Frame> read(std::int64_t number, const std::stop_token& stop) = 0;
  /// So far.
  virtual Damage damage() const = 0;
};

/// For any input that `open_source` has found seekable. The rest is as for `list_frames`.
std::unique_ptr<NumberedSource> number_frames(const InputName& input, const ReaderOptions& options,
                                              const std::shared_ptr<Backend>& backend,
                                              const InputFacts& facts, bool by_decoding, const Notify& notify,
                                              const std::stop_token& stop);

}  // namespace reelay
