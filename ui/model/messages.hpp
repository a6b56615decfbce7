#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "pipeline/frame.hpp"

namespace reelay::ui {

struct Message {
  enum class Tone : std::uint8_t { note, success, failure };

  std::string text;
  Tone tone = Tone::note;
  Clock::time_point expires;
  bool operator==(const Message&) const = default;
};

/// What the window has to say, each for a few seconds. Thread-safe.
class Messages {
 public:
  /// `echo` gets every message too.
  explicit Messages(Notify echo) : echo_(std::move(echo)) {}

  void say(const std::string& text, Message::Tone tone = Message::Tone::note);
  void confirm(const std::string& text) { say(text, Message::Tone::success); }
  void complain(const std::string& text) { say(text, Message::Tone::failure); }
  Notify notifier() {
    return [this](const std::string& text) { say(text); };
  }
  /// Runs `work`. If it throws, complains and returns false.
  bool attempt(const std::function<void()>& work);

  void dismiss(const std::string& text);
  /// The oldest first.
  std::vector<Message> current(Clock::time_point now);

 private:
  Notify echo_;
  std::mutex mutex_;
  std::vector<Message> messages_;
};

}  // namespace reelay::ui
