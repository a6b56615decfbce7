#include "filters/adjust/adjust.hpp"
#include "filters/background/background.hpp"
#include "filters/blur/blur.hpp"
#include "filters/color/color.hpp"
#include "filters/core/chain/filter.hpp"
#include "filters/crop/crop.hpp"
#include "filters/deinterlace/deinterlace.hpp"
#include "filters/denoise/denoise.hpp"
#include "filters/faces/faces.hpp"
#include "filters/fade/fade.hpp"
#include "filters/flip/flip.hpp"
#include "filters/follow/follow.hpp"
#include "filters/fps/fps.hpp"
#include "filters/grid/grid.hpp"
#include "filters/key/key.hpp"
#include "filters/lut/lut.hpp"
#include "filters/overlay/overlay.hpp"
#include "filters/pad/pad.hpp"
#include "filters/redact/redact.hpp"
#include "filters/resize/resize.hpp"
#include "filters/rotate/rotate.hpp"
#include "filters/sharpen/sharpen.hpp"
#include "filters/subtitles/subtitles.hpp"
#include "filters/text/text.hpp"
#include "filters/tonemap/tonemap.hpp"

namespace reelay {

std::span<const FilterDescriptor> catalog() {
  static const std::vector<FilterDescriptor> filters{
      resize_filter(),  crop_filter(),    pad_filter(),         rotate_filter(),  flip_filter(),
      color_filter(),   adjust_filter(),  lut_filter(),         tonemap_filter(), blur_filter(),
      sharpen_filter(), denoise_filter(), deinterlace_filter(), redact_filter(),  overlay_filter(),
      fade_filter(),    fps_filter(),     background_filter(),  faces_filter(),   follow_filter(),
      key_filter(),     text_filter(),    subtitles_filter(),   grid_filter(),
  };
  return filters;
}

}  // namespace reelay
