// Works on the 3x3 patch around a sample. Earlier frames' patches are averaged in as far as they differ from
// it by no more than noise would, so motion and cuts leave no ghost. The sample then moves towards the
// patch's mean by the share of the patch's variance that the remaining noise explains (Lee's filter), so
// edges stay.
struct Body {
  using Settings = DenoiseSettings;
  static constexpr int inputs = 1 + Settings::earlier_frames;
  static constexpr Point reach{1, 1};
  using Samples = std::array<Real, 9>;

  static REELAY_SAMPLE_FUNCTION Real sample(const Site& site, int input, int index) {
    return site.read(input, index % 3 - 1, index / 3 - 1);
  }

  /// Row by row, so that the processor can work on three sums at once.
  static REELAY_SAMPLE_FUNCTION Real sum_of_squares(const Samples& patch) {
    std::array<Real, 3> rows;
    for (int y = 0, i = 0; y < 3; ++y, i += 3)
      rows[y] = mul_add(patch[i + 2], patch[i + 2], mul_add(patch[i + 1], patch[i + 1], patch[i] * patch[i]));
    return rows[0] + rows[1] + rows[2];
  }

  /// From 1 for a patch that differs as noise does, to 0.
  static REELAY_SAMPLE_FUNCTION Real likeness(const Settings& settings, const Site& site, int input) {
    Samples change;
    for (int i = 0; i < 9; ++i) change[i] = sample(site, input, i) - sample(site, 0, i);
    const Real sum = (change[0] + change[1] + change[2]) + (change[3] + change[4] + change[5]) +
                     (change[6] + change[7] + change[8]);
    // Noise alone gives 18 variances for each term. A shift of the whole patch is what shows as a ghost, so
    // it counts extra.
    const Real distance = mul_add(sum * splat(0.25F), sum, sum_of_squares(change));
    return clamp_code(affine(distance, settings.per_variance / -40, 1.5F), 1);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const Site& site) {
    const int earlier =
        settings.frames_per_input == 1 ? site.moment.before : 2 * site.moment.before + site.moment.field;
    std::array<Real, inputs> weights;
    Real total = splat(1);
    Real total_squares = splat(1);
    for (int input = 1; input < inputs; ++input) {
      weights[input] = input <= earlier ? likeness(settings, site, input) : splat(0);
      total = total + weights[input];
      total_squares = mul_add(weights[input], weights[input], total_squares);
    }
    Samples patch;
    for (int i = 0; i < 9; ++i) {
      patch[i] = sample(site, 0, i);
      for (int input = 1; input < inputs; ++input)
        patch[i] = mul_add(sample(site, input, i), weights[input], patch[i]);
    }

    // All of this is still multiplied by `total`, which cancels in the share.
    const Real corners = (patch[0] + patch[2]) + (patch[6] + patch[8]);
    const Real sides = (patch[1] + patch[3]) + (patch[5] + patch[7]);
    const Real mean =
        mul_add(patch[4], splat(0.25F), mul_add(sides, splat(0.125F), corners * splat(0.0625F)));
    const Real centre = patch[4];
    for (Real& value : patch) value = value - mean;
    const Real spread = sum_of_squares(patch) + splat(1e-6F);
    const Real noise_share = lesser(total_squares * splat(9 * settings.variance) / spread, splat(1));
    site.write(
        0, clamp_code(mul_add(mean - centre, noise_share, centre) * (splat(1) / total), settings.max_code));
  }
};
