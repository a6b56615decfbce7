#pragma once

#include "pipeline/demo_picture.hpp"
#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// The stretch of the demo picture that the options ask for.
class DemoSource final : public Source {
 public:
  /// Without a duration in the options it lasts `usual_seconds`, which may be infinite. `pool` must outlive
  /// it.
  DemoSource(const ReaderOptions& options, double usual_seconds, FramePool& pool);

  /// From any thread.
  InputFacts facts() const;
  std::optional<Frame> read(const std::stop_token& stop) override;
  TimeSpan span() const override;
  void seek(double seconds) override;

 private:
  const DemoPicture picture_;
  FramePool& pool_;
  const std::int64_t first_;
  const std::int64_t end_;
  const bool endless_;
  std::int64_t next_ = first_;
};

}  // namespace reelay
