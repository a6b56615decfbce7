#include "batch/messages.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <type_traits>
#include <vector>

namespace reelay {
namespace {

constexpr std::size_t longest_packet = 1 << 16;

/// Shows each field to the visitor, in the order in which they travel.
template <class Visitor>
void visit_fields(Message& message, Visitor visit) {
  const auto each = [&visit](auto&... fields) { (visit(fields), ...); };
  if (auto* task = std::get_if<Task>(&message)) each(task->input, task->output, task->try_nvdec);
  if (auto* progress = std::get_if<ConvertProgress>(&message)) each(progress->frames, progress->fraction);
  if (auto* outcome = std::get_if<Outcome>(&message)) {
    std::size_t notices = outcome->notices.size();
    each(outcome->state, outcome->status, outcome->cause, outcome->frames, outcome->encoder_busy,
         outcome->seconds, outcome->backend, outcome->decoder, outcome->instantiations, notices);
    outcome->notices.resize(notices);
    for (std::string& notice : outcome->notices) visit(notice);
  }
}

}  // namespace

bool send_message(int socket, Message message) {
  std::string packet(1, static_cast<char>(message.index()));
  visit_fields(message, [&packet]<class Field>(const Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      packet.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else {
      packet.append(field) += '\0';
    }
  });
  // Only notices can be this long, and they come last.
  const std::size_t size = std::min(packet.size(), longest_packet);
  return TEMP_FAILURE_RETRY(::send(socket, packet.data(), size, MSG_NOSIGNAL)) > 0;
}

std::optional<Message> receive_message(int socket) {
  std::vector<char> packet(longest_packet + 1);  // The last byte stays 0, and ends any text.
  if (TEMP_FAILURE_RETRY(::recv(socket, packet.data(), longest_packet, 0)) <= 0) return std::nullopt;
  const std::array<Message, 3> kinds{Task(), ConvertProgress(), Outcome()};
  Message message = kinds.at(packet[0]);
  std::size_t at = 1;
  visit_fields(message, [&]<class Field>(Field& field) {
    if (at + sizeof field > longest_packet) return;
    if constexpr (std::is_trivially_copyable_v<Field>) {
      std::memcpy(&field, &packet[at], sizeof field);
      at += sizeof field;
    } else {
      field = &packet[at];
      at += field.size() + 1;
    }
  });
  return message;
}

}  // namespace reelay
