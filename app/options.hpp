#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/option_values.hpp"

namespace reelay {

/// One option or positional argument of a command.
struct Option {
  /// Stores the value, or throws a usage error with the cause; the option's name is put before it.
  using Take = std::function<void(const std::string& value)>;

  /// "--output" for "-o,--output".
  std::string long_name() const { return names.substr(names.rfind(',') + 1); }

  std::string names;       ///< "-o,--output", or "INPUT" for a positional argument.
  std::string value_name;  ///< For help. Empty for a flag.
  std::string help;
  std::string heading;
  Take take;
  bool required = false;
  bool repeatable = false;  ///< `take` gets every value, and not just the last.
};

/// The options that a command declares. The variables that they fill must outlive the parsing, and each
/// returned reference holds until the next declaration.
class OptionList {
 public:
  /// Help shows the options declared from now on under this.
  void heading(std::string text) { heading_ = std::move(text); }
  /// The options declared from now on are also added to `words` as they were typed, to be handed to another
  /// process. Null ends that.
  void copy_typed_to(std::vector<std::string>* words) { typed_ = words; }

  Option& value(std::string names, std::string value_name, std::string help, Option::Take take);
  Option& text(std::string names, std::string value_name, std::string help, std::string& target);
  Option& flag(std::string names, std::string help, bool& target);
  Option& integer(std::string names, std::string help, int& target, int least, int most);

  template <class Target>
  Option& choice(std::string names, std::string help, Target& target,
                 const std::vector<std::pair<std::string_view, Target>>& choices) {
    std::vector<std::string_view> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    return value(std::move(names), alternatives(words), std::move(help),
                 [&target, choices, words](const std::string& text) {
                   target = choices[parse_word(text, words)].second;
                 });
  }

  const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
  std::string heading_ = "Options";
  std::vector<std::string>* typed_ = nullptr;
};

}  // namespace reelay
