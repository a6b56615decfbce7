#include "filters/core/chain/parameter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/user_folders.hpp"

namespace reelay {
namespace {

/// What FFmpeg and the standards call some of our choices.
constexpr auto other_spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"tv", "limited"},     {"mpeg", "limited"},     {"pc", "full"},       {"jpeg", "full"},
    {"rec601", "bt601"},   {"smpte170m", "bt601"},  {"bt470bg", "bt601"}, {"rec709", "bt709"},
    {"rec2020", "bt2020"}, {"bt2020nc", "bt2020"},  {"grey", "gray"},     {"gbrp", "rgb"},
    {"rgb24", "rgb"},      {"neighbor", "nearest"}, {"h", "horizontal"},  {"v", "vertical"},
    {"top", "tff"},        {"bottom", "bff"},       {"centre", "center"}, {"displayp3", "p3"},
    {"smpte432", "p3"},
});

/// Drops what tells no two choices apart: "BT.709" is "bt709", and "yuv420p10le" is "yuv420p10".
std::string plain_spelling(std::string_view text) {
  std::string plain = lower_case(text);
  std::erase_if(plain,
                [](char letter) { return std::string_view(".-_ ").find(letter) != std::string::npos; });
  if (plain.size() > 2 && plain.ends_with("le") && read_number(plain.substr(plain.size() - 3, 1))) {
    plain.resize(plain.size() - 2);
  }
  for (const auto& [other, ours] : other_spellings) {
    if (plain == other) return std::string(ours);
  }
  return plain;
}

Value read_value(const ChoiceKind& kind, std::string_view text) { return parse_choice(kind, text); }

Value read_value(const NumberKind& kind, std::string_view text) {
  const std::optional<double> number =
      kind.seconds && text.find(':') != std::string_view::npos ? read_seconds(text) : read_number(text);
  if (number && *number >= kind.least && *number <= kind.most &&
      (!kind.whole || *number == std::floor(*number)))
    return *number;
  const bool has_comma = text.find(',') != std::string_view::npos;
  throw Error(Fault::usage,
              fmt::format("{} is not a {}number from {} to {}{}", excerpt(text), kind.whole ? "whole " : "",
                          kind.least, kind.most, has_comma ? "; decimals take a point, as in 1.5" : ""));
}

Value read_value(const SizeKind& kind, std::string_view text) {
  return kind.may_be_own && lower_case(text) == "own" ? Size{} : parse_size(text);
}

constexpr int fastest_rate = 1000;
constexpr int longest_period = 3600;

Value read_value(const RateKind& /*kind*/, std::string_view text) {
  const Ratio rate = parse_rate(text);
  return rate.den == 1 ? std::to_string(rate.num) : fmt::format("{}/{}", rate.num, rate.den);
}

/// A decimal as a ratio. The rates of NTSC's family go by their rounded names.
Ratio rate_of_decimal(double rate) {
  for (const int whole : {12, 15, 24, 30, 48, 60, 120, 240}) {
    if (std::abs(rate - whole / 1.001) < 0.0045) return {whole * 1000, 1001};
  }
  constexpr int places = 100'000;
  return reduced(std::llround(rate * places), places);
}

constexpr auto named_colors = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"black", "000000"},
    {"white", "ffffff"},
    {"gray", "808080"},
    {"red", "ff0000"},
    {"green", "008000"},
    {"blue", "0000ff"},
    {"yellow", "ffff00"},
    {"cyan", "00ffff"},
    {"magenta", "ff00ff"},
});

std::string color_values(const ColorKind& kind) {
  std::vector<std::string_view> names = kind.other_words;
  for (const auto& color : named_colors) names.push_back(color.first);
  names.emplace_back("#rrggbb");
  return one_of(names);
}

std::optional<std::string> read_word(const ColorKind& kind, std::string_view text) {
  std::string word = lower_case(text);
  if (word == "grey") word = "gray";
  if (std::ranges::count(kind.other_words, word) > 0 || read_color(word)) return word;
  return std::nullopt;
}

Value read_value(const ColorKind& kind, std::string_view text) {
  if (const auto word = read_word(kind, text)) return *word;
  throw Error(Fault::usage, fmt::format("{} is not a colour; use {}", excerpt(text), color_values(kind)));
}

Value read_value(const TextKind& /*kind*/, std::string_view text) {
  std::string line;
  for (const char letter : text) {
    if (letter == '\n') line += "{newline}";
    if (letter != '\n' && letter != '\r' && letter != '\0') line += letter;
  }
  return line;
}

Value read_value(const FileKind& kind, std::string_view text) {
  if (kind.or_color && (text.empty() || read_word(*kind.or_color, text)))
    return read_value(*kind.or_color, text);
  if (text.find_first_of(std::string_view("\0\n\r", 3)) != std::string_view::npos)
    throw Error(Fault::usage, excerpt(text) + " has a line break or a null in it");
  // No shell sees a preset, or the middle of a chain.
  std::error_code missing;
  const bool is_at_home =
      text.starts_with("~/") && !home_folder().empty() && !std::filesystem::exists(text, missing);
  return is_at_home ? home_folder().string().append(text.substr(1)) : std::string(text);
}

[[noreturn]] void refuse_size(std::string_view text) {
  throw Error(Fault::usage,
              excerpt(text) + " is not a size; write 1280x720, or x720 or 1280x to derive the other side");
}

int read_side(std::string_view side, std::string_view size) {
  if (side.empty()) return 0;
  if (side.find_first_not_of("0123456789") != std::string_view::npos) refuse_size(size);
  int pixels = 0;  // Stays 0 if the digits overflow.
  std::from_chars(side.begin(), side.end(), pixels);
  if (pixels >= 1 && pixels <= max_side) return pixels;
  throw Error(Fault::usage,
              fmt::format("{} is out of range; a side is 1 to {} pixels", excerpt(size), max_side));
}

}  // namespace

bool is_word(const FileKind& kind, std::string_view value) {
  return kind.or_color && read_word(*kind.or_color, value);
}

std::string parse_choice(const ChoiceKind& kind, std::string_view text) {
  auto match = std::ranges::find(kind.names, text);
  if (match == kind.names.end()) match = std::ranges::find(kind.names, plain_spelling(text), plain_spelling);
  if (match != kind.names.end()) return std::string(*match);
  throw Error(Fault::usage,
              fmt::format("{} is not a choice; {}", excerpt(text), suggestion(text, kind.names)));
}

Size parse_size(std::string_view text) {
  for (const std::string_view times : {"x", "X", "\u00d7"}) {
    const std::size_t at = text.find(times);
    if (at == std::string_view::npos) continue;
    const Size size{read_side(trimmed(text.substr(0, at)), text),
                    read_side(trimmed(text.substr(at + times.size())), text)};
    if (size != Size{}) return size;
  }
  refuse_size(text);
}

Ratio parse_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  const double above = read_number(trimmed(text.substr(0, slash))).value_or(0);
  const double below =
      slash == std::string_view::npos ? 1 : read_number(trimmed(text.substr(slash + 1))).value_or(0);
  if (below <= 0 || above * longest_period < below || above > fastest_rate * below) {
    throw Error(Fault::usage,
                fmt::format("{} is not a rate from 1/{} to {}; write 30, 29.97, 24000/1001 or 1/10",
                            excerpt(text), longest_period, fastest_rate));
  }
  constexpr double largest_term = 240'000;  // The finest tick that outputs have.
  const auto is_term = [](double number) { return number == std::floor(number) && number <= largest_term; };
  if (!is_term(above) || !is_term(below)) return rate_of_decimal(above / below);
  const int common = std::gcd(static_cast<int>(above), static_cast<int>(below));
  return {static_cast<int>(above) / common, static_cast<int>(below) / common};
}

std::optional<std::array<int, 3>> read_color(std::string_view text) {
  const auto* named =
      std::ranges::find(named_colors, text, &std::pair<std::string_view, std::string_view>::first);
  if (named != named_colors.end()) text = named->second;
  if (text.starts_with('#')) text.remove_prefix(1);
  if (text.starts_with("0x")) text.remove_prefix(2);
  if (text.size() != 6 || text.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  int rgb = 0;
  std::from_chars(text.begin(), text.end(), rgb, 16);
  return std::array{rgb >> 16, rgb >> 8 & 255, rgb & 255};
}

Value parse_value(std::string_view filter, const Parameter& parameter, std::string_view text) {
  try {
    return std::visit([&](const auto& kind) { return read_value(kind, trimmed(text)); }, parameter.kind);
  } catch (const Error& error) {
    throw Error(Fault::usage, fmt::format("{} {}: {}", filter, parameter.name, error.what()));
  }
}

std::string to_string(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  const auto side = [](int pixels) { return pixels == 0 ? "" : std::to_string(pixels); };
  const Size size = std::get<Size>(value);
  return size == Size{} ? "own" : side(size.width) + "x" + side(size.height);
}

std::string valid_values(const Parameter& parameter) {
  if (const auto* number = std::get_if<NumberKind>(&parameter.kind)) {
    return fmt::format("{} to {}", number->least, number->most);
  }
  if (const auto* choice = std::get_if<ChoiceKind>(&parameter.kind)) return one_of(choice->names);
  if (const auto* color = std::get_if<ColorKind>(&parameter.kind)) return color_values(*color);
  if (const auto* file = std::get_if<FileKind>(&parameter.kind)) {
    if (!file->is_picture) return fmt::format("a {} file", file->extension);
    const std::string picture = "a file, /dev/videoN, a URL or demo";
    return file->or_color ? fmt::format("{}; or {}", color_values(*file->or_color), picture) : picture;
  }
  if (std::holds_alternative<TextKind>(parameter.kind)) return "any text";
  if (const auto* size = std::get_if<SizeKind>(&parameter.kind))
    return size->may_be_own ? "WxH, Wx, xH or own" : "WxH, Wx or xH";
  return fmt::format("1/{} to {}", longest_period, fastest_rate);
}

}  // namespace reelay
