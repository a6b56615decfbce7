// Works on the 3x3 patch around a sample. Earlier frames' patches are averaged in as far as they differ from
// it by no more than noise would, so motion and cuts leave no ghost. The sample then moves towards the
// patch's mean by the share of the patch's variance that the remaining noise explains (Lee's filter), so
// edges stay.
struct Body {
  using Settings = DenoiseSettings;
  static constexpr int inputs = 1 + Settings::earlier_frames;
  static constexpr Point reach{1, 1};

  static REELAY_SAMPLE_FUNCTION Real sample(const Site& site, int input, int index) {
    return site.read(input, index % 3 - 1, index / 3 - 1);
  }

  /// From 1 for a patch that differs as noise does, to 0.
  static REELAY_SAMPLE_FUNCTION Real likeness(const Settings& settings, const Site& site, int input) {
    Real sum = splat(0);
    Real squares = splat(0);
    for (int i = 0; i < 9; ++i) {
      const Real difference = sample(site, input, i) - sample(site, 0, i);
      sum = sum + difference;
      squares = mul_add(difference, difference, squares);
    }
    // Noise alone gives 18 variances for each term. A shift of the whole patch is what shows as a ghost, so
    // it counts extra.
    const Real distance = mul_add(sum * splat(0.25F), sum, squares);
    return clamp_code(affine(distance, settings.per_variance / -40, 1.5F), 1);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const Site& site) {
    std::array<Real, 9> patch;
    for (int i = 0; i < 9; ++i) patch[i] = sample(site, 0, i);
    Real total = splat(1);
    Real total_squares = splat(1);
    const int earlier =
        settings.frames_per_input == 1 ? site.moment.before : 2 * site.moment.before + site.moment.field;
    for (int input = 1; input < inputs && input <= earlier; ++input) {
      const Real weight = likeness(settings, site, input);
      for (int i = 0; i < 9; ++i) patch[i] = mul_add(sample(site, input, i), weight, patch[i]);
      total = total + weight;
      total_squares = mul_add(weight, weight, total_squares);
    }

    // All of this is still multiplied by `total`, which cancels in the share.
    const Real corners = (patch[0] + patch[2]) + (patch[6] + patch[8]);
    const Real sides = (patch[1] + patch[3]) + (patch[5] + patch[7]);
    const Real mean =
        mul_add(patch[4], splat(0.25F), mul_add(sides, splat(0.125F), corners * splat(0.0625F)));
    Real spread = splat(1e-6F);
    for (int i = 0; i < 9; ++i) spread = mul_add(patch[i] - mean, patch[i] - mean, spread);
    const Real noise_share = lesser(total_squares * splat(9 * settings.variance) / spread, splat(1));
    site.write(0, clamp_code(mul_add(mean - patch[4], noise_share, patch[4]) / total, settings.max_code));
  }
};
