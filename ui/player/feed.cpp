#include "ui/player/feed.hpp"

#include <cmath>

#include "pipeline/media/camera/camera_source.hpp"
#include "pipeline/media/job/demo_source.hpp"
#include "pipeline/media/job/joined_source.hpp"
#include "pipeline/media/job/open_source.hpp"
#include "ui/model/labels.hpp"

namespace reelay::ui {
namespace {

class DemoFeed final : public Feed {
 public:
  DemoFeed(const ReaderOptions& options, std::shared_ptr<Backend> backend)
      : backend_(std::move(backend)), demo_(options, INFINITY, backend_->host_pool()) {}

  FeedFacts facts() const override {
    const InputFacts input = demo_.facts();
    return {.kind = FeedFacts::Kind::demo,
            .title = "Demo picture",
            .format = input.format,
            .frame_rate = input.frame_rate};
  }

  std::optional<Frame> read(const std::stop_token& stop) override { return demo_.read(stop); }
  TimeSpan span() const override { return demo_.span(); }

 private:
  std::shared_ptr<Backend> backend_;
  DemoSource demo_;
};

std::string title_of(const Input& input) {
  const std::string first =
      input.name.is(InputName::Kind::standard_input) ? "Standard input" : input_label(input.name.text());
  return input.further.empty() ? first : first + " and " + std::to_string(input.further.size()) + " more";
}

OpenedSource open_all(Input input, const ReaderOptions& options, const std::shared_ptr<Backend>& backend,
                      const Notify& notify, const std::stop_token& stop) {
  if (input.further.empty()) return open_source(input.name, options, backend, notify, stop);
  input.further.insert(input.further.begin(), input.name);
  return open_joined(input.further, options, backend, notify, stop);
}

/// A file, a pipe, a URL, or several inputs of any kind.
class MediaFeed final : public Feed {
 public:
  MediaFeed(const Input& input, const std::shared_ptr<Backend>& backend, const Notify& notify,
            const std::stop_token& stop)
      : title_(title_of(input)),
        notify_(notify),
        opened_(open_all(input, for_playing(input.options), backend, notify, stop)) {}

  FeedFacts facts() const override {
    const InputFacts& input = opened_.facts;
    return {.kind = input.delivery == Delivery::on_demand ? FeedFacts::Kind::file : FeedFacts::Kind::stream,
            .title = title_,
            .format = input.format,
            .duration = input.duration,
            .frame_rate = input.frame_rate,
            .seekable = input.seekable,
            .lost_frames = opened_.damage().bad_packets + opened_.dropped(),
            .trouble = opened_.trouble(),
            .slates = input.slates};
  }

  std::optional<Frame> read(const std::stop_token& stop) override {
    std::optional<Frame> frame = opened_.source->read(stop);
    if (!frame && opened_.damage().any() && !std::exchange(told_of_damage_, true))
      notify_(title_ + " is damaged: " + to_string(opened_.damage()));
    return frame;
  }

  Overflow overflow() const override {
    return opened_.source->runs_in_real_time() ? Overflow::drop_oldest : Overflow::block;
  }

  TimeSpan span() const override { return opened_.source->span(); }

  void seek(double seconds) override {
    sound_->clear();
    opened_.source->seek(seconds);
  }

  std::shared_ptr<SoundQueue> sound() const override { return opened_.facts.has_sound ? sound_ : nullptr; }

 private:
  ReaderOptions for_playing(ReaderOptions options) const {
    options.sound_rate = SoundQueue::rate;
    options.on_sound = [queue = sound_](const SoundBlock& block) { queue->add(block); };
    if (!options.network.reconnect) options.network.reconnect = INFINITY;
    return options;
  }

  std::string title_;
  Notify notify_;
  bool told_of_damage_ = false;
  std::shared_ptr<SoundQueue> sound_ = std::make_shared<SoundQueue>();
  OpenedSource opened_;
};

class CameraFeed final : public Feed {
 public:
  CameraFeed(const Input& input, const std::shared_ptr<Backend>& backend, const Notify& notify,
             const std::stop_token& stop, AbsentCamera absent)
      : camera_(input.name, input.options, backend, notify),
        asked_rate_(reduced(std::llround(input.options.camera.mode.rate.value_or(30) * 100), 100)) {
    if (absent == AbsentCamera::refuse) first_format_ = camera_.open(stop).format;
  }

  FeedFacts facts() const override {
    CameraStatus status = camera_.status();
    return {.kind = FeedFacts::Kind::camera,
            .title = std::move(status.name),
            .format = first_format_,
            .frame_rate = status.mode ? status.mode->rate : asked_rate_,
            .lost_frames = status.damage.bad_packets + status.stale_frames,
            .trouble = std::move(status.trouble),
            .camera_mode = status.mode,
            .camera_modes = std::move(status.modes)};
  }

  std::optional<Frame> read(const std::stop_token& stop) override { return camera_.read(stop); }
  Overflow overflow() const override { return camera_.overflow(); }
  TimeSpan span() const override { return camera_.span(); }

 private:
  CameraSource camera_;
  Ratio asked_rate_;
  std::optional<FrameFormat> first_format_;
};

}  // namespace

std::unique_ptr<Feed> open_feed(const Input& input, const std::shared_ptr<Backend>& backend,
                                const Notify& notify, const std::stop_token& stop, AbsentCamera absent) {
  if (!input.further.empty()) return std::make_unique<MediaFeed>(input, backend, notify, stop);
  if (input.name.is(InputName::Kind::demo)) return std::make_unique<DemoFeed>(input.options, backend);
  if (input.name.is_captured()) return std::make_unique<CameraFeed>(input, backend, notify, stop, absent);
  return std::make_unique<MediaFeed>(input, backend, notify, stop);
}

}  // namespace reelay::ui
