// What a body sees of the planes, as filters/core/passes/body.hpp describes it.

/// From one input's or output's floats to the next one's. A constant puts every read's offset into its
/// instruction, where a body would otherwise run out of registers for addresses.
constexpr std::ptrdiff_t plane_distance = widest_body_tile + 3 * TileBuffer::slack;

/// The rows around a site as floats: for each, all inputs and then the row terms.
template <int Reach>
struct FloatRows {
  using Stored = float;
  HWY_INLINE const float* at(int plane, int dy) const { return rows[Reach + dy] + plane * plane_distance; }
  HWY_INLINE void prefetch_coming(std::size_t /*offset*/) const {}

  std::array<float*, 2 * Reach + 1> rows;
};

using ComingRows = std::array<const std::uint8_t*, 8>;

/// The same rows where they are, for a body that reads no other column.
template <int Reach>
struct ByteRows {
  using Stored = std::uint8_t;
  HWY_INLINE const std::uint8_t* at(int input, int dy) const { return rows[input][Reach + dy]; }
  /// The vectors of a cache line take turns at asking for that line of each coming row.
  HWY_INLINE void prefetch_coming(std::size_t offset) const {
    constexpr std::size_t count = std::tuple_size_v<ComingRows>;
    constexpr std::size_t per_vector = std::max<std::size_t>(count * lanes / cache_line, 1);
    for (std::size_t i = 0; i < per_vector; ++i)
      prefetch<Wanted::later>((*coming)[(offset / lanes * per_vector + i) % count] + offset);
  }

  const ComingRows* coming;
  std::array<std::array<const std::uint8_t*, 2 * Reach + 1>, max_body_inputs> rows;
};

/// A vector of samples, and also the iterator that steps through a run of them.
template <class Rows>
struct Site {
  HWY_INLINE Real read(int input, int dx = 0, int dy = 0) const {
    return load_samples(rows.at(input, dy) + offset + dx);
  }
  HWY_INLINE Real row_term(int index, int dy) const { return read(max_body_inputs + index, 0, dy); }
  HWY_INLINE void write(int output, Real value) const {
    store_samples(value, results + output * plane_distance + offset);
  }
  HWY_INLINE void write_clamped(int output, Real value, float max_code) const {
    // Rows of bytes are only read where bytes are written too.
    write(output, clamp_for<typename Rows::Stored>(value, max_code));
  }
  HWY_INLINE Real look_up(Real index) const { return table.at(index); }

  HWY_INLINE const Site& operator*() const { return *this; }
  HWY_INLINE void operator++() {
    rows.prefetch_coming(offset);
    offset += lanes;
  }
  HWY_INLINE bool operator!=(std::ptrdiff_t end) const { return offset < end; }

  Rows rows;
  float* results;
  Table table;
  std::ptrdiff_t offset;  ///< From the run's start.
};

template <class Rows>
struct Run {
  HWY_INLINE Site<Rows> begin() const { return first; }
  HWY_INLINE std::ptrdiff_t end() const { return count; }
  HWY_INLINE void copy(int input) const { *copied = first.rows.at(input, 0); }

  Site<Rows> first;
  int count;
  int y;
  FramePosition position;
  float value;
  const typename Rows::Stored** copied;  ///< Where `copy` leaves the row that it was asked for.
};
