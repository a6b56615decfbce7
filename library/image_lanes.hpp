#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "pipeline/cpu/workers.hpp"
#include "pipeline/scheduler.hpp"
#include "reelay/images.hpp"

namespace reelay {

/// A scheduler between single pictures. The CPU works on them in place, and so does a GPU on those in its own
/// memory. Of the others it gets pinned copies.
class ImageLanes {
 public:
  /// With `packs_afterwards`, the CPU makes planes and interleaves them then. From a video's planes, that is
  /// quicker than writing every third byte.
  ImageLanes(Backend& backend, int lanes, int threads, bool packs_afterwards = false)
      : backend_(backend),
        copiers_(std::make_unique<Workers>(threads)),
        packs_afterwards_(packs_afterwards),
        scheduler_(backend, lanes) {}

  bool empty() const { return scheduler_.empty(); }
  bool full() const { return scheduler_.full(); }
  bool can_retire() { return scheduler_.can_retire(); }

  // Laid out as a lane will find them, which is what its plan must be made for.
  Image as_read(const Image& picture) const;
  Image as_written(const Image& result) const { return copy_for(result).value_or(result); }

  /// The picture where a lane can read it. It is a copy if `kept`, so that it may outlive the caller's.
  Frame import(const Image& picture, bool kept);
  /// While not full. `work` has no outputs yet, and `result` has the shape of the plan's.
  void submit(Work work, const Image& result);
  /// While not empty. Waits for the oldest work, and says whether it has filled its `result`.
  bool retire();

  /// `submit`, after a `retire` if need be.
  void run(Work work, const Image& result);
  void finish();

 private:
  struct Result {
    Image wanted;
    std::optional<Image> copy;
  };

  bool needs_copy(const Image& picture) const { return backend_.cuda_device() && !picture.on_device; }
  std::optional<Image> copy_for(const Image& result) const;
  /// Gives a compact picture its memory.
  Frame allocate(Image& compact);

  Backend& backend_;
  std::unique_ptr<Workers> copiers_;
  bool packs_afterwards_;
  std::deque<Result> results_;
  Scheduler scheduler_;
};

}  // namespace reelay
