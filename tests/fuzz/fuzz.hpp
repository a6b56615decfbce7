#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Any bytes must either parse, or be refused in one printable line.
template <class Parse>
auto parsed_or_refused(const std::uint8_t* data, std::size_t size, Parse parse, Fault fault = Fault::usage)
    -> std::optional<decltype(parse(""))> {
  try {
    return parse(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(error.fault() == fault && !message.empty() && printable(message) == message);
    return std::nullopt;
  }
}

/// What parses must also survive a round trip.
template <class Parse, class Write>
int fuzz_round_trip(const std::uint8_t* data, std::size_t size, Parse parse, Write write) {
  if (const auto value = parsed_or_refused(data, size, parse)) require(parse(write(*value)) == *value);
  return 0;
}

}  // namespace reelay
