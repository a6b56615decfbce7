#include "filters/deinterlace/film.hpp"

#include <fmt/core.h>

#include <cmath>

#include "filters/deinterlace/weave_fields_routine.hpp"

namespace reelay {
namespace {

using routines::PickFilm;

/// Cycles are counted by the clock, so that an edit or a seek finds the same ones.
ValueId place_in_cycle(PassList& passes, Ratio rate, bool drops_frames) {
  return passes.add_value([=, origin = passes.input().span.from](const FrameTimes& times) {
    // Where a disc only has flags for the pull-down, its frames are film already.
    const bool is_film = (times.own.to - times.own.from) * rate.value() > 1.15;
    if (!drops_frames || is_film) return -1.0F;
    const double frames = std::round((times.own.from - origin) * rate.value());
    return static_cast<float>(frames - PickFilm::cycle * std::floor(frames / PickFilm::cycle));
  });
}

Size comb_parts(const Picture& picture) {
  return routines::teams_for(picture.format.size, routines::MeasureCombs::part);
}

PlaneRef comb_measures(PassList& passes, std::span<const Picture> frames, int first_parity, ValueId place) {
  const PixelFormat& pixels = frames[0].format.pixels;
  const int brightest = pixels.model == Model::rgb ? 1 : 0;
  const Size parts = comb_parts(frames[0]);
  Routine measuring = Routine::of(
      routines::MeasureCombs{first_parity, pixels.depth - 8},
      {frames[0].planes[brightest], frames[1].planes[brightest], frames[2].planes[brightest]}, parts);
  measuring.value = place;
  const auto words = static_cast<int>(parts.area() * sizeof(routines::CombMeasures) / sizeof(float));
  return passes.add("combs", measuring, {.size = {words, 1}, .exact = true});
}

}  // namespace

Picture as_film(PassList& passes, const Picture& input, int first_parity) {
  using routines::WeaveFields;
  const Ratio rate = input.rate.applied_to(passes.slate().rate);
  const bool drops_frames = std::abs(rate.value() - 30) < 0.1;
  if (!drops_frames) {
    passes.note(
        fmt::format("3:2 pull-down has 29.97 frames a second, and this has {:.5g}, so its fields are matched "
                    "and no frame is dropped",
                    rate.value()));
  }
  const std::vector<Picture> three = passes.begin_segment(input, {.before = 1, .after = 1});
  const PlaneRef measures =
      comb_measures(passes, three, first_parity, place_in_cycle(passes, rate, drops_frames));
  const Ratio film_rate = rate == Ratio{30, 1} ? Ratio{24, 1} : Ratio{24000, 1001};
  const std::vector<Picture> frames =
      passes.begin_segment(input, {.before = PickFilm::reach,
                                   .after = PickFilm::reach,
                                   .cadence = drops_frames ? Cadence::even : Cadence::same,
                                   .rate = film_rate});
  Routine picking = Routine::of(PickFilm{static_cast<int>(comb_parts(input).area())}, {});
  for (int away = -PickFilm::reach; away <= PickFilm::reach; ++away)
    picking.inputs.push_back(passes.recalled(measures, away));
  const PlaneRef film = passes.add("pick film", picking, record_plane<routines::FilmFrame>());

  Picture output = frames[PickFilm::reach];
  output.format.fields = FieldOrder::progressive;
  output.faces.reset();
  const int max_code = input.format.pixels.max_code();
  for (int c = 0; c < input.format.pixels.components(); ++c) {
    const Size size = output.planes[c].size;
    Routine weaving =
        Routine::of(WeaveFields{first_parity, max_code}, {}, routines::teams_for(size, WeaveFields::part));
    for (int away = -WeaveFields::reach; away <= WeaveFields::reach; ++away)
      weaving.inputs.push_back(frames[PickFilm::reach + away].planes[c]);
    weaving.inputs.push_back(film);
    output.planes[c] = passes.add("weave", weaving, {size, max_code});
  }
  if (drops_frames) output.rate = {.fixed = film_rate};
  return output;
}

}  // namespace reelay
