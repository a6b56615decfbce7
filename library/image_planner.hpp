#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "library/image_frames.hpp"
#include "pipeline/plan/planner.hpp"
#include "pipeline/sequencer.hpp"

namespace reelay {

/// All that a plan depends on of the image that it writes, and of the one that it reads beside its format.
struct ImageEnds {
  /// `input` is null for a video's frames. Throws a usage error if the options' numbers do not fit the
  /// channels.
  static ImageEnds of(const Image* input, const Image& output, const ImageOptions& options);

  std::optional<ForeignSamples> input;
  /// Of the output. With 0 it is the nearest that a `cv::Mat` holds, and the rest does not count.
  int channels = 0;
  int depth = 8;
  RowLayout layout;
  Normalising normalising;

  bool operator==(const ImageEnds&) const = default;
};

/// The element of results. Throws a usage error for options that do not go together.
Element result_element(const ImageOptions& options, Element usual);
/// The nearest that an image can hold.
ImageShape nearest_shape(const FrameFormat& format);

/// A chain, and its plan for the latest format and ends. The plan's one output is an image.
class ImagePlanner {
 public:
  /// Opens the chain's pictures. `notify` hears each distinct note of the plans once. A video names itself,
  /// and may be stopped while it opens them.
  ImagePlanner(Chain chain, std::shared_ptr<Backend> backend, Notify notify, const InputName& video = {},
               const std::stop_token& stop = {});

  // These throw as `make_plan` does.
  std::shared_ptr<const Plan> plan_for(const ChainInput& input);
  std::shared_ptr<const Plan> plan_for(const FrameFormat& format);
  /// What the chain makes of it, before anything is done for the ends.
  ChainOutput offer_for(ChainInput input) const;

  /// Throws, and changes nothing, if a picture fails or the chain cannot apply to `waiting`, which may be
  /// null. Says whether the chain is new.
  bool set_chain(Chain chain, const FrameFormat* waiting);
  /// Says whether they are new.
  bool set_ends(const ImageEnds& ends);

  const Chain& chain() const { return chain_; }
  const Pictures& pictures() const { return pictures_; }

  /// One that gets its plans here, and so must not outlive this.
  Sequencer make_sequencer(FramePool* pool = nullptr);

 private:
  Chain steps_of(const Chain& chain) const;
  void replan(const Chain& chain, const ChainInput& input);

  Chain chain_;
  std::shared_ptr<Backend> backend_;
  Notify notify_;
  bool is_video_;
  Pictures pictures_;
  ImageEnds ends_;
  std::shared_ptr<const Plan> plan_;
  std::set<std::string> notes_told_;
};

}  // namespace reelay
