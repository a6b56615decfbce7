#include "ui/player/feed.hpp"

#include <cmath>
#include <filesystem>

#include "pipeline/demo_picture.hpp"
#include "pipeline/media/camera/camera_source.hpp"
#include "pipeline/media/camera/video_device.hpp"

namespace reelay::ui {
namespace {

class DemoFeed final : public Feed {
 public:
  DemoFeed(std::shared_ptr<Backend> backend, std::optional<double> duration)
      : backend_(std::move(backend)), duration_(duration) {}

  FeedFacts facts() const override {
    return {.kind = FeedFacts::Kind::demo,
            .title = "Demo picture",
            .format = picture_.format(),
            .frame_rate = {DemoPicture::frames_per_second, 1}};
  }

  std::optional<Frame> read(const std::stop_token& /*stop*/) override {
    const FrameTime time{next_++, 1, {1, DemoPicture::frames_per_second}};
    if (duration_ && time.seconds() >= *duration_) return std::nullopt;
    Frame frame = picture_.draw(time.start, backend_->host_pool());
    frame.time = time;
    return frame;
  }

 private:
  std::shared_ptr<Backend> backend_;
  std::optional<double> duration_;
  DemoPicture picture_;
  std::int64_t next_ = 0;
};

class FileFeed final : public Feed {
 public:
  FileFeed(const Input& input, const std::shared_ptr<Backend>& backend, const Notify& notify,
           const std::stop_token& stop)
      : title_(input.name == "-" ? "Standard input" : std::filesystem::path(input.name).filename().string()),
        notify_(notify),
        reader_(input.name, with_sound(input.options), backend, notify, stop) {}

  FeedFacts facts() const override {
    const InputFacts& input = reader_.facts();
    return {.title = title_,
            .format = input.format,
            .duration = input.duration,
            .frame_rate = input.frame_rate,
            .seekable = input.seekable,
            .lost_frames = reader_.damage().bad_packets};
  }

  std::optional<Frame> read(const std::stop_token& stop) override {
    std::optional<Frame> frame = reader_.read(stop);
    if (!frame && reader_.damage().any() && !std::exchange(told_of_damage_, true))
      notify_(title_ + " is damaged: " + to_string(reader_.damage()));
    return frame;
  }

  void seek(double seconds) override {
    sound_->clear();
    reader_.seek(seconds);
  }

  std::shared_ptr<SoundQueue> sound() const override { return reader_.facts().has_sound ? sound_ : nullptr; }

 private:
  ReaderOptions with_sound(ReaderOptions options) const {
    options.sound_rate = SoundQueue::rate;
    options.on_sound = [queue = sound_](const SoundBlock& block) { queue->add(block); };
    return options;
  }

  std::string title_;
  Notify notify_;
  bool told_of_damage_ = false;
  std::shared_ptr<SoundQueue> sound_ = std::make_shared<SoundQueue>();
  MediaReader reader_;
};

class CameraFeed final : public Feed {
 public:
  CameraFeed(const Input& input, const std::shared_ptr<Backend>& backend, const Notify& notify)
      : camera_(input.name, input.options, backend, notify),
        asked_rate_(reduced(std::llround(input.options.camera.mode.rate.value_or(30) * 100), 100)) {}

  FeedFacts facts() const override {
    CameraStatus status = camera_.status();
    return {.kind = FeedFacts::Kind::camera,
            .title = std::move(status.name),
            .frame_rate = status.mode ? status.mode->rate : asked_rate_,
            .lost_frames = status.damage.bad_packets + status.stale_frames,
            .trouble = std::move(status.trouble),
            .camera_mode = status.mode,
            .camera_modes = std::move(status.modes)};
  }

  std::optional<Frame> read(const std::stop_token& stop) override { return camera_.read(stop); }
  Overflow overflow() const override { return camera_.overflow(); }

 private:
  CameraSource camera_;
  Ratio asked_rate_;
};

}  // namespace

std::unique_ptr<Feed> open_feed(const Input& input, const std::shared_ptr<Backend>& backend,
                                const Notify& notify, const std::stop_token& stop) {
  if (input.name == "demo") return std::make_unique<DemoFeed>(backend, input.options.duration);
  if (is_video_device(input.name)) return std::make_unique<CameraFeed>(input, backend, notify);
  return std::make_unique<FileFeed>(input, backend, notify, stop);
}

}  // namespace reelay::ui
