#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "filters/core/picture/chain_input.hpp"
#include "pipeline/frame.hpp"

namespace reelay {

/// A further picture that a filter names. All its frames have one format. Thread-safe.
class PictureSource {
 public:
  virtual ~PictureSource() = default;

  /// Nothing while a live source has given none.
  virtual std::optional<Frame> first() const = 0;

  /// Subtitles have these, and only an empty frame.
  virtual std::shared_ptr<const Cues> cues() const { return nullptr; }

  // These two need a first frame.

  virtual bool is_still() const = 0;

  /// The frame for that time on the main input's clock. A file may wait for its decoder, until a stop. A live
  /// source gives its newest at once.
  virtual Frame at(double seconds, const std::stop_token& stop) = 0;
};

/// By name.
using Pictures = std::map<std::string, std::shared_ptr<PictureSource>>;

/// Of those that have a first frame.
inline std::map<std::string, PictureFacts> facts_of(const Pictures& pictures) {
  std::map<std::string, PictureFacts> facts;
  for (const auto& [name, picture] : pictures) {
    if (const std::optional<Frame> first = picture->first())
      facts[name] = {first->format, picture->is_still(), picture->cues()};
  }
  return facts;
}

}  // namespace reelay
