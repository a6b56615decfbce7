#include "pipeline/media/job/open_pictures.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

#include "filters/core/chain/step_files.hpp"
#include "pipeline/media/job/picture_frames.hpp"
#include "pipeline/media/job/read_cues.hpp"
#include "pipeline/read_ahead.hpp"

namespace reelay {
namespace {

/// Decodes a picture ahead, and finds its frame for each time.
class PictureReader final : public PictureSource {
 public:
  PictureReader(std::shared_ptr<Backend> backend, Notify notify)
      : backend_(std::move(backend)), notify_(notify ? std::move(notify) : [](const std::string&) {}) {}

  void open(const InputName& name, const std::stop_token& stop) {
    if (name.is(InputName::Kind::url)) notify_("opening the picture " + name.label());
    frames_.emplace(name, backend_, notify_, stop);
    ahead_.emplace(*frames_, ReadAhead::Options{
                                 .pins_for = backend_.get(),
                                 .on_failure = [this](const std::exception_ptr& failure) { fail(failure); }});
    ahead_->start();
    if (!take_next(stop)) throw Error(Fault::runtime, "stopped while opening " + name.label());
    const std::scoped_lock lock(state_mutex_);
    first_ = recent_.front();
  }

  void open_in_background(const InputName& name) {
    opener_ = std::jthread([this, name](const std::stop_token& stop) {
      try {
        open(name, stop);
      } catch (const std::exception& error) {
        if (!stop.stop_requested()) notify_(error.what());
      }
    });
  }

  std::optional<Frame> first() const override {
    const std::scoped_lock lock(state_mutex_);
    return first_;
  }

  bool is_still() const override { return frames_->is_still(); }

  Frame at(double seconds, const std::stop_token& stop) override {
    const std::scoped_lock lock(reading_mutex_);
    if (frames_->is_live()) {
      if (std::optional<Frame> newest = ahead_->try_pop()) recent_ = {std::move(*newest)};
    }
    if (frames_->is_live() || frames_->is_still()) return recent_.back();

    // Containers round times to milliseconds, each in its own way.
    const double time = std::max(seconds, 0.0) + 0.0015;
    constexpr double worth_a_seek = 2;
    if (frames_->can_seek() &&
        (time < recent_.front().time.seconds() || time > recent_.back().time.seconds() + worth_a_seek)) {
      ahead_->seek(time);
      seeking_ = true;
    }
    while ((seeking_ || recent_.back().time.seconds() <= time) && take_next(stop)) continue;
    const auto later =
        std::ranges::upper_bound(recent_, time, {}, [](const Frame& frame) { return frame.time.seconds(); });
    return later == recent_.begin() ? *later : *std::prev(later);
  }

 private:
  /// An edit makes the latest few frames again, which should not cost a seek.
  static constexpr std::size_t most_recent = 6;

  bool take_next(const std::stop_token& stop) {
    std::optional<Frame> frame = ahead_->pop(stop);
    if (!frame) {
      const std::scoped_lock lock(state_mutex_);
      if (failure_) std::rethrow_exception(failure_);
      return false;
    }
    if (frame->sought) recent_.clear();
    seeking_ = false;
    if (recent_.size() == most_recent) recent_.pop_front();
    recent_.push_back(std::move(*frame));
    return true;
  }

  void fail(const std::exception_ptr& failure) {
    try {
      if (frames_->is_live()) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      notify_(std::string(error.what()) + "; its last frame stays");
    }
    const std::scoped_lock lock(state_mutex_);
    failure_ = failure;
  }

  const std::shared_ptr<Backend> backend_;
  const Notify notify_;
  std::optional<PictureFrames> frames_;

  mutable std::mutex state_mutex_;
  std::optional<Frame> first_;  ///< Once this is set, the opening is over.
  std::exception_ptr failure_;

  std::mutex reading_mutex_;
  std::deque<Frame> recent_;
  bool seeking_ = false;
  std::optional<ReadAhead> ahead_;
  std::jthread opener_;
};

class Subtitles final : public PictureSource {
 public:
  explicit Subtitles(Cues cues) : cues_(std::make_shared<const Cues>(std::move(cues))) {}

  std::optional<Frame> first() const override { return Frame{}; }
  std::shared_ptr<const Cues> cues() const override { return cues_; }
  bool is_still() const override { return true; }
  Frame at(double /*seconds*/, const std::stop_token& /*stop*/) override { return {}; }

 private:
  std::shared_ptr<const Cues> cues_;
};

}  // namespace

Pictures open_pictures(const Chain& chain, const std::shared_ptr<Backend>& backend,
                       const PictureOptions& options) {
  Pictures pictures;
  for (const std::string& text : pictures_of(chain)) {
    std::shared_ptr<PictureSource>& picture = pictures[text];
    if (const auto open = options.already_open.find(text); open != options.already_open.end())
      picture = open->second;
    if (picture) continue;
    const InputName name = InputName::of_picture(text);
    const auto reader = std::make_shared<PictureReader>(backend, options.notify);
    std::error_code missing;
    const bool is_stored = name.is(InputName::Kind::file) && !std::filesystem::is_fifo(name.path(), missing);
    if (options.waits_for_live || is_stored || name.is(InputName::Kind::demo)) {
      reader->open(name, options.stop);
    } else {
      reader->open_in_background(name);
    }
    picture = reader;
  }
  for (const CueRequest& request : cue_requests(chain)) {
    if (const auto open = options.already_open.find(request.name()); open != options.already_open.end()) {
      pictures.insert(*open);
    } else if (!request.file.empty() || !options.input.empty()) {
      pictures[request.name()] = std::make_shared<Subtitles>(read_cues(request, options.input, options.stop));
    }
  }
  return pictures;
}

}  // namespace reelay
