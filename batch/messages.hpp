#pragma once

#include <optional>
#include <string>
#include <variant>

#include "batch/worker.hpp"

// What a batch and its worker processes tell each other over a socket of packets. Both ends are one program.
namespace reelay {

/// A worker sends an `Outcome` when it has started or cannot. It then answers each `Task` with progress and
/// an `Outcome`.
using Message = std::variant<Task, ConvertProgress, Outcome>;

/// False if the other end is gone.
bool send_message(int socket, Message message);
/// Waits for one. Nothing if the other end is gone.
std::optional<Message> receive_message(int socket);

}  // namespace reelay
