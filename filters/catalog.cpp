#include "filters/blur/blur.hpp"
#include "filters/color/color.hpp"
#include "filters/filter.hpp"
#include "filters/resize/resize.hpp"
#include "filters/sharpen/sharpen.hpp"

namespace reelay {

std::span<const FilterDescriptor> catalog() {
  static const std::vector<FilterDescriptor> filters{
      resize_filter(),
      color_filter(),
      blur_filter(),
      sharpen_filter(),
  };
  return filters;
}

}  // namespace reelay
