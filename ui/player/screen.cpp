#include "ui/player/screen.hpp"

#include <algorithm>

#include "filters/color/light.hpp"

namespace reelay::ui {

class Screen::Inlet final : public Sink {
 public:
  Inlet(std::shared_ptr<Screen> screen, bool filtered, Chain own)
      : screen_(std::move(screen)), filtered_(filtered), own_(std::move(own)) {}

  SinkTraits traits() const override {
    return {.filtered = filtered_,
            .extra = own_,
            .on_device = screen_->options_.on_device,
            .overflow = Overflow::drop_oldest};
  }

  FrameFormat choose_format(const ChainOutput& offer) override {
    const ScreenOptions& options = screen_->options_;
    FrameFormat format = offer.as(PixelFormat::rgb(8, options.packing));
    format.color = for_srgb_screen(format.color);
    Size& size = format.size;
    const int divisor = ceil_div(std::max(size.width, size.height), options.largest_side);
    size = {ceil_div(size.width, divisor), ceil_div(size.height, divisor)};
    return format;
  }

  void write(const Frame& frame) override {
    screen_->receive(frame, filtered_);
    screen_->options_.wake();
  }

 private:
  std::shared_ptr<Screen> screen_;
  bool filtered_;
  Chain own_;
};

std::shared_ptr<Sink> Screen::make_sink(bool filtered, Chain own) {
  own.push_back(parse_chain("tonemap").front());
  return std::make_shared<Inlet>(shared_from_this(), filtered, std::move(own));
}

void Screen::set_comparing(bool comparing) {
  const std::scoped_lock lock(mutex_);
  comparing_ = comparing;
  unpaired_before_.clear();
  unpaired_after_.clear();
}

void Screen::receive(const Frame& frame, bool filtered) {
  constexpr std::size_t most_unpaired = 4;
  const std::scoped_lock lock(mutex_);
  if (!comparing_) {
    if (filtered) present({frame, std::nullopt, Clock::now()});
    return;
  }
  std::deque<Frame>& own = filtered ? unpaired_after_ : unpaired_before_;
  std::deque<Frame>& others = filtered ? unpaired_before_ : unpaired_after_;
  std::erase_if(others, [&](const Frame& other) { return other.trace.submitted < frame.trace.submitted; });
  if (others.empty() || others.front().trace.submitted != frame.trace.submitted) {
    if (own.size() == most_unpaired) own.pop_front();
    own.push_back(frame);
    return;
  }
  const Frame& twin = others.front();
  present({filtered ? frame : twin, filtered ? twin : frame, Clock::now()});
  others.pop_front();
}

void Screen::present(Shot shot) {
  // An edit of a paused picture replaces it, and no frame is lost.
  if (!shots_.empty() && shots_.back().after.time.start == shot.after.time.start) shots_.pop_back();
  if (shots_.size() == depth_) {
    shots_.pop_front();
    ++dropped_;
  }
  shots_.push_back(std::move(shot));
}

std::optional<Shot> Screen::take() {
  const std::scoped_lock lock(mutex_);
  if (shots_.empty()) return std::nullopt;
  std::optional<Shot> shot = std::move(shots_.front());
  shots_.pop_front();
  return shot;
}

bool Screen::has_shot() const {
  const std::scoped_lock lock(mutex_);
  return !shots_.empty();
}

std::int64_t Screen::dropped() const {
  const std::scoped_lock lock(mutex_);
  return dropped_;
}

}  // namespace reelay::ui
