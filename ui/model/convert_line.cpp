#include "ui/model/convert_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/url_secrets.hpp"
#include "pipeline/media/job/job_options.hpp"

namespace reelay::ui {
namespace {

std::string file_word(const std::string& name) {
  return shell_word(name.size() > 1 && name.starts_with('-') ? "./" + name : masked_url(name));
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) ||
           std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string convert_line(const ConvertJob& job) {
  std::string line = "reelay convert";
  for (const InputName& input : input_names(job)) line += " " + file_word(input.text());
  line += " -o " + file_word(job.output.text());
  if (!job.settings.chain.empty())
    line += " -f " + shell_word(with_urls_masked(to_string(job.settings.chain)));
  for (const std::string& argument : option_arguments(job))
    line += " " + shell_word(with_urls_masked(argument));
  return line;
}

std::string convert_lines(std::span<const ConvertJob> jobs) {
  std::string lines;
  for (const ConvertJob& job : jobs) lines += (lines.empty() ? "" : "\n") + convert_line(job);
  return lines;
}

}  // namespace reelay::ui
