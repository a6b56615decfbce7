#pragma once

#include <optional>
#include <vector>

#include "filters/core/picture/chain_input.hpp"
#include "ui/model/edit_history.hpp"

namespace reelay::ui {

/// Takes a place in one picture to the same content's in another. Places are shares of a picture's sides.
struct Warp {
  bool transpose = false;  ///< Comes first.
  Vec scale{1, 1};
  Vec offset;

  /// The one that takes a whole picture to that box.
  static Warp onto(const Box& box) { return {false, box.size(), box.min}; }

  Vec operator()(Vec place) const;
  Box operator()(const Box& box) const { return Box::spanning((*this)(box.min), (*this)(box.max)); }
  Warp then(const Warp& next) const;
  Warp inverse() const;
};

/// Where a draft's filters move the picture. Points of the chain are numbered as the slots that follow them,
/// and the output comes last.
class ChainGeometry {
 public:
  /// Throws a usage error if a filter that moves the picture cannot apply.
  ChainGeometry(const Draft& draft, const ChainInput& input);

  std::size_t output() const { return points_.size() - 1; }
  /// Its size and shape are right, though not its colours.
  const FrameFormat& format(std::size_t point) const { return points_[point].format; }
  /// Nothing across `follow` or `grid`, after which no place is fixed.
  std::optional<Warp> warp(std::size_t from, std::size_t to) const;

  friend std::string carry_redactions(const Draft& earlier, Draft& draft, const ChainInput& input);

 private:
  struct ChainPoint {
    FrameFormat format;
    Chain base;  ///< The filters that move the picture, up to the last after which no place is fixed.
    Warp from_base;
  };

  std::vector<ChainPoint> points_;
};

bool has_redaction(const Chain& chain);
/// For each redaction that both drafts have: moves it in `draft` to cover what it did in `earlier`.
/// Returns a line for the user, or nothing if no redaction is affected.
std::string carry_redactions(const Draft& earlier, Draft& draft, const ChainInput& input);

/// Those filters that give the unfiltered picture the framing of the filtered one.
Chain framing_of(const Chain& chain);

/// From shares of a picture of that size to its pixels.
Warp to_pixels(Size picture);
/// The rectangle of a step that takes one, within a picture of that size.
Box rectangle_in(const Step& step, Size picture);
void set_rectangle(Step& step, const Box& pixels);

}  // namespace reelay::ui
