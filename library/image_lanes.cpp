#include "library/mat_lanes.hpp"

#include "library/mats.hpp"
#include "pipeline/plan/plan.hpp"

namespace reelay {

Frame MatLanes::import(const Frame& frame, bool kept) {
  if (!kept && !backend_.cuda_device()) return frame;
  Frame copy = backend_.host_pool().take_frame_like(frame);
  copy_rows(mat_of(frame), mat_of(copy), threads_);
  return copy;
}

void MatLanes::submit(Work work, const cv::Mat& result) {
  work.outputs = {backend_.cuda_device() ? backend_.host_pool().take_frame(work.plan->outputs[0])
                                         : frame_of(result)};
  scheduler_.submit(std::move(work), Mode::graph);
  results_.push_back(result);
}

std::optional<cv::Mat> MatLanes::retire() {
  const std::vector<Frame> outputs = scheduler_.retire();
  cv::Mat result = std::move(results_.front());
  results_.pop_front();
  if (outputs.empty()) return std::nullopt;
  if (backend_.cuda_device()) copy_rows(mat_of(outputs[0]), result, threads_);
  return result;
}

}  // namespace reelay
