// How much a pixel of the thumbnail counts in the blur of the room: next to nothing on or near a person,
// whose colours would otherwise make a halo.

struct Body {
  using Settings = RoomWeightSettings;
  static constexpr int inputs = 1;
  static constexpr Point reach{2, 2};

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    for (const auto& site : run) {
      Real person = splat(0);
      for (int dy = -2; dy <= 2; dy += 2) {
        for (int dx = -2; dx <= 2; dx += 2) person = greater(person, site.read(0, dx, dy));
      }
      site.write(0, greater(affine(person, -2.5F, 1), splat(settings.least)));
    }
  }
};
