#include <fmt/core.h>

#include <algorithm>

#include "filters/people/models.hpp"
#include "ui/model/labels.hpp"
#include "ui/panels/panels.hpp"

namespace reelay::ui {

void draw_download_row(Workspace& space, Box row, const std::vector<const ModelFile*>& models) {
  if (const std::optional<double> share = space.model_download.share()) {
    right_button(space, row, "cancel", {"Cancel"}, [](Workspace& then) { then.model_download.cancel(); });
    draw_percent_bar(row, "Downloading", *share);
    return;
  }
  std::size_t bytes = 0;
  for (const ModelFile* model : models) bytes += model->bytes;
  const std::string label = "Download " + bytes_label(bytes);
  right_button(space, row, "download", {.label = label, .icon = icons::save, .look = Button::Look::primary},
               [models](Workspace& then) { then.model_download.start(models); });
}

void draw_model_offer(Workspace& space, const Box& area) {
  const std::vector<const ModelFile*>& models = space.player.awaited_models();
  if (models.empty()) return;
  const std::string cause = fmt::format(
      "The filters need {} from the makers. Until then the picture is black, in recordings and the virtual "
      "camera too.",
      models.size() == 1 ? "a model" : "models");
  std::string credits;
  for (const ModelFile* model : models) {
    credits += fmt::format("{}{}, by {} ({})", credits.empty() ? "" : "\n", model->title, model->maker,
                           model->licence);
  }
  const float width = std::min(460_dp, area.width() - 24_dp);
  const float text_height =
      paragraph_size(cause, width - 36_dp).y + paragraph_size(credits, width - 36_dp, Font::small).y;
  const Box card = Box::around(area.center(), {width, text_height + 90_dp}).rounded();

  const Region region("model offer", card, Region::Layer::floating);
  fill(card, palette::card, 10_dp);
  Box body = card.inset(18_dp);
  draw_download_row(space, body.cut_bottom(32_dp), models);
  flow_paragraph(body, cause, {}, 8_dp);
  flow_paragraph(body, credits, caption);
}

}  // namespace reelay::ui
