#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "filters/core/chain/filter.hpp"
#include "filters/core/chain/quotes.hpp"

namespace reelay {

inline constexpr int max_filters = 256;

/// What the user asked for. It round-trips with its text.
using Chain = std::vector<Step>;

/// Reads `resize=1280x720:method=lanczos,blur=1.5`; empty text is the empty chain.
/// Throws a usage error that names the cause and the nearest valid name.
Chain parse_chain(std::string_view typed, const TextOrigin& origin = {});
/// Throws a usage error when the chain already holds `max_filters`.
void append(Chain& chain, Step step);

/// The place of the first step that joins several inputs; the chain's length if none does.
std::size_t place_of_join(const Chain& chain);
inline bool joins_inputs(const Chain& chain) { return place_of_join(chain) < chain.size(); }

/// The shortest text for it: defaults are left out.
std::string to_string(const Step& step);
std::string to_string(const Chain& chain);

}  // namespace reelay
