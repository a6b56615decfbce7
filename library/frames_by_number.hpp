#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "library/video_input.hpp"
#include "pipeline/media/job/numbered_source.hpp"

namespace reelay {

/// A seekable video's filtered frames, in any order. The input must outlive it.
class FramesByNumber {
 public:
  /// Lists the input's frames as `list_frames` does, and then those that the chain makes of them.
  FramesByNumber(VideoInput& input, bool by_decoding, const std::stop_token& stop);

  /// Whether the list comes from the packets alone.
  bool may_be_wrong() const { return !source_->table().decoded; }
  std::int64_t input_frames() const { return std::ssize(source_->table().times); }
  /// In seconds, for each filtered frame.
  const std::vector<double>& times() const { return times_; }
  double end_time() const { return end_time_; }

  /// Has the lanes make a picture of the batch for each number. False after a stop, or if the list that
  /// `may_be_wrong` is.
  bool read(std::span<const std::int64_t> numbers, ImageLanes& lanes, const Image& results,
            const std::stop_token& stop);
  /// After the planner's ends have changed.
  void replan() { sequencer_.replan(input_.planner.pictures(), input_.whole.slates); }

 private:
  void list_results(bool as_interlaced);
  std::optional<Frame> input_frame(std::int64_t number, const std::stop_token& stop);
  bool reach(std::int64_t number, const std::stop_token& stop);

  VideoInput& input_;
  std::unique_ptr<NumberedSource> source_;
  std::vector<double> times_;
  double end_time_ = 0;
  std::vector<std::int64_t> first_inputs_;  ///< For each filtered frame: where the sequencer has to begin.

  std::map<std::int64_t, Frame> recent_;  ///< The next frame's neighbours are mostly the last one's.
  Sequencer sequencer_;
  std::int64_t next_input_ = 0;
};

}  // namespace reelay
