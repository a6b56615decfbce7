#include "filters/text/fields.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "base/error.hpp"
#include "base/text.hpp"

namespace reelay {

struct TextWithFields::Field {
  std::string_view name;
  bool changes = false;
  std::string (*value)(const Facts& facts) = nullptr;
};

const TextWithFields::Field& TextWithFields::field_called(std::string_view name) {
  static constexpr auto fields = std::to_array<Field>({
      {"name", false, [](const Facts& facts) { return facts.slate.name; }},
      {"timecode", true, [](const Facts& facts) { return facts.slate.timecode_at(facts.seconds); }},
      {"time", true,
       [](const Facts& facts) {
         const std::int64_t ms = std::llround(std::clamp(facts.seconds, 0.0, 1e12) * 1000);
         return fmt::format("{:02}:{:02}:{:02}.{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                            ms % 1000);
       }},
      {"frame", true,
       [](const Facts& facts) { return std::to_string(facts.slate.frame_at(facts.seconds, facts.rate)); }},
      {"clock", true,
       [](const Facts&) { return fmt::format("{:%F %T}", fmt::localtime(std::time(nullptr))); }},
      {"newline", false, [](const Facts&) { return std::string("\n"); }},
  });
  const auto* field = std::ranges::find(fields, lower_case(name), &Field::name);
  if (field != fields.end()) return *field;
  std::vector<std::string_view> names(fields.size());
  std::ranges::transform(fields, names.begin(), &Field::name);
  throw Error(Fault::usage, fmt::format("text has no field {}, and a brace itself is written {{{{; {}",
                                        excerpt(name), suggestion(name, names)));
}

TextWithFields::TextWithFields(std::string_view text) {
  while (!text.empty()) {
    const bool is_doubled = text.starts_with("{{") || text.starts_with("}}");
    const std::size_t close = text.starts_with('{') && !is_doubled ? text.find('}') : std::string_view::npos;
    if (close == std::string_view::npos) {
      pieces_.back().text += text[0];
      text.remove_prefix(is_doubled ? 2 : 1);
    } else {
      pieces_.back().field = &field_called(text.substr(1, close - 1));
      pieces_.emplace_back();
      text.remove_prefix(close + 1);
    }
  }
}

bool TextWithFields::changes() const {
  return std::ranges::any_of(
      pieces_, [](const Piece& piece) { return piece.field != nullptr && piece.field->changes; });
}

std::string TextWithFields::filled(const Facts& facts) const {
  std::string text;
  for (const Piece& piece : pieces_)
    text += piece.field != nullptr ? piece.text + piece.field->value(facts) : piece.text;
  return text;
}

}  // namespace reelay
