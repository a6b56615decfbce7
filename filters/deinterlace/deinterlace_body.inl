// Keeps one field and makes up the rows of the other. Where nothing moves, those come from the fields just
// before and after. The more there is motion, the further they may go towards a guess from the rows above and
// below, which gets the vertical detail of those two fields added, as in Weston's three-field filter (BBC).
// The method as a whole follows those of FFmpeg's yadif and bwdif.
struct Body {
  using Settings = DeinterlaceSettings;
  static constexpr int inputs = 3;
  static constexpr Point reach{0, 4};
  enum Input { current, previous, next };

  static REELAY_SAMPLE_FUNCTION Real mean(Real a, Real b) { return (a + b) * splat(0.5F); }

  /// The sum of the two samples that lie `dy` above and below.
  static REELAY_SAMPLE_FUNCTION Real pair(const auto& site, int input, int dy) {
    return site.read(input, 0, -dy) + site.read(input, 0, dy);
  }

  static REELAY_SAMPLE_FUNCTION Real change_beside(const auto& site, int frame) {
    return magnitude(site.read(frame, 0, -1) - site.read(current, 0, -1)) +
           magnitude(site.read(frame, 0, 1) - site.read(current, 0, 1));
  }

  static REELAY_SAMPLE_FUNCTION Real cubic(const auto& site) {
    return mul_add(pair(site, current, 3), splat(-0.1F), pair(site, current, 1) * splat(0.6F));
  }

  static REELAY_SAMPLE_FUNCTION Real missing_sample(const auto& site, int earlier_frame, int later_frame,
                                                    bool keeps_second) {
    // The missing rows just before and after the kept field.
    const int before = keeps_second ? current : earlier_frame;
    const int after = keeps_second ? later_frame : current;
    const Real above = site.read(current, 0, -1);
    const Real below = site.read(current, 0, 1);
    const Real still = mean(site.read(before), site.read(after));
    const Real change = magnitude(site.read(before) - site.read(after));
    const Real motion =
        greater(change, greater(change_beside(site, earlier_frame), change_beside(site, later_frame))) *
        splat(0.5F);

    // Teeth, where the made-up rows would all lie on one side of the kept ones, show motion that the above
    // missed.
    const Real still_above = mean(site.read(before, 0, -2), site.read(after, 0, -2));
    const Real still_below = mean(site.read(before, 0, 2), site.read(after, 0, 2));
    const Real rising =
        lesser(still - greater(above, below), greater(still_above - above, still_below - below));
    const Real falling =
        lesser(lesser(above, below) - still, greater(above - still_above, below - still_below));
    const Real freedom = choose(motion < splat(1), splat(0), greater(motion, greater(rising, falling)));

    const Real far = pair(site, before, 4) + pair(site, after, 4);
    const Real detail =
        mul_add(far, splat(0.031F), mul_add(still_above + still_below, splat(-0.232F), still * splat(0.34F)));
    const Real broad = mul_add(pair(site, current, 3), splat(-0.026F), (above + below) * splat(0.526F));
    const Real guess = choose(magnitude(above - below) > change, broad + detail, cubic(site));
    return lesser(greater(guess, still - freedom), still + freedom);
  }

  static REELAY_SAMPLE_FUNCTION void apply(const Settings& settings, const auto& run) {
    const int field = run.position.field;
    if ((run.y & 1) == (settings.first_parity ^ field)) return run.copy(current);
    // At either end of the stream, the one neighbour stands in for the other.
    const int earlier = run.position.before > 0 ? previous : next;
    const int later = run.position.after > 0 ? next : previous;
    if (run.position.before == 0 && run.position.after == 0) {
      for (const auto& site : run) site.write_clamped(0, cubic(site), settings.max_code);
    } else {
      for (const auto& site : run)
        site.write_clamped(0, missing_sample(site, earlier, later, field == 1), settings.max_code);
    }
  }
};
