#include "filters/text/draw_ahead.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/thread_name.hpp"

namespace reelay {

DrawAhead::DrawAhead(int threads, const std::function<Draw()>& make_draw) {
  threads_.reserve(threads);
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this, make_draw](const std::stop_token& stop) {
      name_this_thread("draw ahead");
      try {
        draw_expected(make_draw(), stop);
      } catch (const std::exception&) {
        return;  // The owner draws that text itself, and meets the fault if it lasts.
      }
    });
  }
}

void DrawAhead::expect(std::vector<std::string> texts) {
  {
    const std::scoped_lock lock(mutex_);
    for (std::string& text : texts) expected_.push_back({std::move(text)});
  }
  has_more_.notify_all();
}

DrawAhead::Taken DrawAhead::take(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  auto end = std::ranges::find(expected_, text, &Expected::text);
  Taken taken;
  if (end != expected_.end()) taken = {true, std::move(end++->sheet)};
  forgotten_ += end - expected_.begin();
  begun_ = std::max(begun_, forgotten_);
  expected_.erase(expected_.begin(), end);
  return taken;
}

void DrawAhead::draw_expected(const Draw& draw, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return begun_ < forgotten_ + expected_.size(); };
  while (has_more_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const std::size_t number = begun_++;
    const std::string text = expected_[number - forgotten_].text;
    lock.unlock();
    Sheet sheet = draw(text);
    lock.lock();
    if (number >= forgotten_) expected_[number - forgotten_].sheet = std::move(sheet);
  }
}

}  // namespace reelay
