#include "ui/model/messages.hpp"

namespace reelay::ui {

void Messages::say(const std::string& text, Message::Tone tone) {
  constexpr std::size_t most_shown = 4;
  const std::chrono::seconds time_to_read(tone == Message::Tone::failure ? 12 : 5);
  const std::scoped_lock lock(mutex_);
  const bool repeated = std::erase_if(messages_, [&](const Message& old) { return old.text == text; }) > 0;
  if (messages_.size() == most_shown) messages_.erase(messages_.begin());
  messages_.push_back({text, tone, Clock::now() + time_to_read});
  if (!repeated) echo_(text);
}

bool Messages::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    complain(error.what());
    return false;
  }
}

void Messages::dismiss(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(messages_, [&](const Message& message) { return message.text == text; });
}

std::vector<Message> Messages::current(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(messages_, [&](const Message& message) { return message.expires <= now; });
  return messages_;
}

}  // namespace reelay::ui
