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

void MatLanes::submit(const std::shared_ptr<const Plan>& plan, Work work, const cv::Mat& result) {
  work.outputs = {backend_.cuda_device() ? backend_.host_pool().take_frame(plan->outputs[0])
                                         : frame_of(result)};
  scheduler_.submit(plan, Mode::graph, std::move(work));
  results_.push_back(result);
}

cv::Mat MatLanes::retire() {
  const Frame output = scheduler_.retire()[0];
  cv::Mat result = std::move(results_.front());
  results_.pop_front();
  if (backend_.cuda_device()) copy_rows(mat_of(output), result, threads_);
  return result;
}

}  // namespace reelay
