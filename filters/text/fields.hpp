#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "filters/core/picture/slate.hpp"

namespace reelay {

/// A text with fields such as `{timecode}`.
class TextWithFields {
 public:
  /// What the fields are filled from.
  struct Facts {
    Slate slate;
    Ratio rate;  ///< Of the frames that the text is on.
    double seconds = 0;
  };

  /// Throws a usage error for a field that does not exist.
  explicit TextWithFields(std::string_view text);

  /// Whether it differs from frame to frame.
  bool changes() const;
  std::string filled(const Facts& facts) const;

 private:
  struct Field;
  struct Piece {
    std::string text;
    const Field* field = nullptr;  ///< After the text.
  };

  static const Field& field_called(std::string_view name);

  std::vector<Piece> pieces_{1};
};

}  // namespace reelay
