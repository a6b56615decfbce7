#include "filters/core/chain/filter.hpp"

#include <algorithm>
#include <stdexcept>

namespace reelay {
namespace {

std::size_t row_of(const FilterDescriptor& filter, std::string_view parameter) {
  const auto found = std::ranges::find(filter.parameters, parameter, &Parameter::name);
  if (found == filter.parameters.end()) throw std::logic_error("no parameter " + std::string(parameter));
  return found - filter.parameters.begin();
}

}  // namespace

Step::Step(const FilterDescriptor& descriptor) : filter(&descriptor) {
  for (const Parameter& parameter : descriptor.parameters) values.push_back(parameter.initial);
}

const Value& Step::value(std::string_view parameter) const { return values[row_of(*filter, parameter)]; }

std::size_t Step::choice_index(std::string_view parameter) const {
  const auto& names = std::get<ChoiceKind>(filter->parameters[row_of(*filter, parameter)].kind).names;
  return std::ranges::find(names, choice(parameter)) - names.begin();
}

}  // namespace reelay
