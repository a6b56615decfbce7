// Works on the 3x3 patch around a sample. Earlier frames are averaged in as far as their patches differ from
// it by no more than noise would, so motion and cuts leave no ghost. The sample then moves towards the mean
// of the patches, by the share that the remaining noise has in noise and detail together (Lee's filter), so
// edges stay.
struct Body {
  using Settings = DenoiseSettings;
  static constexpr int inputs = 1 + Settings::earlier_frames;
  static constexpr Point reach{1, 1};
  static constexpr int row_terms = 2 * inputs;

  /// The sum and the sum of squares along a row of the patch: of its samples, and then of the differences to
  /// each earlier frame.
  static REELAY_SAMPLE_FUNCTION std::array<Real, row_terms> terms_of_row(const auto& site, int dy) {
    std::array<Real, row_terms> terms;
    for (int input = 0; input < inputs; ++input) {
      std::array<Real, 3> row;
      for (int i = 0; i < 3; ++i) {
        row[i] = site.read(input, i - 1, dy);
        if (input > 0) row[i] = row[i] - site.read(0, i - 1, dy);
      }
      terms[2 * input] = row[0] + row[1] + row[2];
      terms[2 * input + 1] = mul_add(row[2], row[2], mul_add(row[1], row[1], row[0] * row[0]));
    }
    return terms;
  }

  struct Sums {
    Real plain;
    Real squares;
  };

  /// Two rows share the sum of their terms, and each adds the row at `outer`, on its far side.
  static REELAY_SAMPLE_FUNCTION Real over_patch(const auto& site, int term, int outer) {
    return site.row_term(term, outer) + (site.row_term(term, 0) + site.row_term(term, -outer));
  }
  static REELAY_SAMPLE_FUNCTION Sums sums_of(const auto& site, int input, int outer) {
    return {over_patch(site, 2 * input, outer), over_patch(site, 2 * input + 1, outer)};
  }

  /// From 1 for a patch that differs as noise does, to 0. Noise alone gives 18 variances for each term.
  /// A shift of the whole patch is what shows as a ghost, so it counts extra.
  static REELAY_SAMPLE_FUNCTION Real likeness(const Sums& change, float per_variance, bool is_there) {
    const Real distance = mul_add(change.plain * splat(0.25F), change.plain, change.squares);
    return saturated(affine(distance, per_variance * -0.025F, is_there ? 1.5F : 0));
  }

  static REELAY_SAMPLE_FUNCTION Real denoised(const Settings& settings, const auto& site, int earlier,
                                              int outer) {
    // The sample and the nine-fold mean are sums, which the total of the weights divides at the end.
    Real total = splat(1);
    Real total_squares = splat(1);
    Real sample = site.read(0);
    Real shift = splat(0);
    for (int input = 1; input < inputs; ++input) {
      const Sums change = sums_of(site, input, outer);
      const Real weight = likeness(change, settings.per_variance, input <= earlier);
      total = total + weight;
      total_squares = mul_add(weight, weight, total_squares);
      sample = mul_add(site.read(input), weight, sample);
      shift = mul_add(change.plain, weight, shift);
    }
    const Sums patch = sums_of(site, 0, outer);
    const Real mean = mul_add(patch.plain, total, shift) * splat(1.0F / 9);
    // Of the patch's spread, noise explains eight variances.
    const Real spread = mul_add(patch.plain * splat(-1.0F / 9), patch.plain, patch.squares);
    const Real detail = greater(spread - splat(8 * settings.variance), splat(0));
    const Real noise = total_squares * splat(9 * settings.variance);
    const Real both = mul_add(detail, total * total, noise);
    return quotient(mul_add(mean - sample, noise, sample * both), both * total);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    const int earlier = run.position.before;
    const int outer = (run.y & 1) == 0 ? -1 : 1;
    for (const auto& site : run)
      site.write_clamped(0, denoised(settings, site, earlier, outer), settings.max_code);
  }
};
