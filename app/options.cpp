#include "app/options.hpp"

namespace reelay {

Option& OptionList::value(std::string names, std::string value_name, std::string help, Option::Take take) {
  Option& option =
      options_.emplace_back(Option{std::move(names), std::move(value_name), std::move(help), heading_});
  option.take = [take = std::move(take), words = typed_, name = option.long_name(),
                 is_flag = option.value_name.empty()](const std::string& text) {
    take(text);
    if (words != nullptr) words->push_back(name);
    if (words != nullptr && !is_flag) words->push_back(text);
  };
  return option;
}

Option& OptionList::text(std::string names, std::string value_name, std::string help, std::string& target) {
  return value(std::move(names), std::move(value_name), std::move(help),
               [&target](const std::string& text) { target = parse_text(text); });
}

Option& OptionList::flag(std::string names, std::string help, bool& target) {
  return value(std::move(names), "", std::move(help), [&target](const std::string&) { target = true; });
}

Option& OptionList::integer(std::string names, std::string help, int& target, int least, int most) {
  return value(std::move(names), "N", std::move(help), [&target, least, most](const std::string& text) {
    target = parse_integer(text, least, most);
  });
}

}  // namespace reelay
