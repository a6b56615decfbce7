#include "library/image_lanes.hpp"

#include "library/image_frames.hpp"

namespace reelay {

Image ImageLanes::as_read(const Image& picture) const {
  return needs_copy(picture) ? compact_like(picture) : picture;
}

std::optional<Image> ImageLanes::copy_for(const Image& result) const {
  if (needs_copy(result)) return compact_like(result);
  if (!packs_afterwards_ || result.on_device || !has_packed_bytes(result)) return std::nullopt;
  Image planes = dense_image(nullptr, result.shape, Layout::chw);
  planes.order = result.order;
  return compact_like(planes);
}

Frame ImageLanes::allocate(Image& compact) {
  const std::size_t bytes =
      std::max(compact.strides.row * compact.shape.height, compact.strides.channel * compact.shape.channels);
  const std::shared_ptr<std::byte> block = backend_.host_pool().take_buffer(bytes);
  compact.data = block.get();
  Frame frame = frame_of(compact);
  frame.memory = backend_.host_pool().memory();
  frame.block = {block.get(), bytes};
  frame.owner = block;
  return frame;
}

Frame ImageLanes::import(const Image& picture, bool kept) {
  if (!kept && !needs_copy(picture)) return frame_of(picture);
  Image copy = compact_like(picture);
  Frame frame = allocate(copy);
  copy_picture(picture, copy, *copiers_);
  return frame;
}

void ImageLanes::submit(Work work, const Image& result) {
  std::optional<Image> copy = copy_for(result);
  work.outputs = {copy ? allocate(*copy) : frame_of(result)};
  scheduler_.submit(std::move(work), Mode::graph);
  results_.push_back({result, copy});
}

bool ImageLanes::retire() {
  const std::vector<Frame> outputs = scheduler_.retire();
  const Result result = results_.front();
  results_.pop_front();
  if (!outputs.empty() && result.copy) copy_picture(*result.copy, result.wanted, *copiers_);
  return !outputs.empty();
}

void ImageLanes::run(Work work, const Image& result) {
  if (full()) retire();
  submit(std::move(work), result);
}

void ImageLanes::finish() {
  while (!empty()) retire();
}

}  // namespace reelay
