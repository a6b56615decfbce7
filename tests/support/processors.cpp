#include "tests/support/processors.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>

#include "pipeline/plan/plan.hpp"
#include "pipeline/scheduler.hpp"
#include "pipeline/sequencer.hpp"
#include "tests/support/fake_gpu.hpp"

namespace reelay::test {
namespace {

constexpr std::byte canary{0xA5};

/// A frame whose planes lie inside a larger grey picture that is full of canaries.
class GuardedFrame {
 public:
  GuardedFrame(const FrameFormat& format, int misalignment)
      : format_(format), skew_(misalignment * format.pixels.sample_bytes()) {
    std::size_t bytes = 2 * margin;
    for (int plane = 0; plane < plane_count(format.pixels); ++plane)
      bytes += pitch(plane) * (plane_extent(format, plane).rows + 2) + margin;
    constexpr std::size_t row = 4096;
    host_ =
        FramePool().take_frame(format_of({row, static_cast<int>(ceil_div(bytes, row))}, PixelFormat::gray()));
    std::ranges::fill(host_.block, canary);
  }

  Frame on_host() const { return inside(host_); }
  Frame upload(Backend& backend) {
    device_ = backend.copy(host_, backend.device_pool());
    return inside(device_);
  }
  void download(Backend& backend) { host_ = backend.copy(device_, backend.host_pool()); }

  /// Overwrites the pixels to find out.
  bool canaries_are_whole() const {
    const Frame frame = on_host();
    for (int plane = 0; plane < plane_count(format_.pixels); ++plane) {
      const PlaneExtent extent = plane_extent(format_, plane);
      for (int y = 0; y < extent.rows; ++y)
        std::fill_n(frame.view.data[plane] + y * frame.view.pitch[plane], extent.row_bytes, canary);
    }
    return std::ranges::count(host_.block, canary) == std::ssize(host_.block);
  }

 private:
  static constexpr std::size_t margin = 64;

  std::size_t pitch(int plane) const {
    return round_up(plane_extent(format_, plane).row_bytes, margin) + margin + skew_;
  }

  Frame inside(const Frame& outer) const {
    Frame frame = outer;
    frame.format = format_;
    std::size_t offset = margin;
    for (int plane = 0; plane < plane_count(format_.pixels); ++plane) {
      frame.view.pitch[plane] = static_cast<std::ptrdiff_t>(pitch(plane));
      frame.view.data[plane] = outer.block.data() + offset + pitch(plane);
      offset += round_up(pitch(plane) * (plane_extent(format_, plane).rows + 2), margin);
    }
    return frame;
  }

  FrameFormat format_;
  std::size_t skew_;
  Frame host_;
  Frame device_;
};

Frame read_upwards(Frame frame) {
  for (int plane = 0; plane < plane_count(frame.format.pixels); ++plane) {
    frame.view.data[plane] += (plane_extent(frame.format, plane).rows - 1) * frame.view.pitch[plane];
    frame.view.pitch[plane] *= -1;
  }
  return frame;
}

}  // namespace

std::vector<Processor> every_processor() {
  std::vector<Processor> processors{{"cuda"}};
  for (std::int64_t rest = HWY_TARGETS; rest != 0; rest &= rest - 1)
    processors.push_back({hwy::TargetName(rest & -rest), rest & -rest});
  return processors;
}

std::vector<Processor> both_backends() {
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return {{"cuda"}, {"cpu", usable & -usable}};
}

std::shared_ptr<Backend> gpu() {
  static const std::shared_ptr<Backend> backend =
      survey_gpus().gpus.empty() && std::getenv("REELAY_REQUIRE_GPU") == nullptr
          ? nullptr
          : open_backend({BackendChoice::cuda}, {});
  return backend;
}

std::vector<Image> run_guarded(Backend& backend, const std::shared_ptr<const Plan>& plan, const Image& input,
                               const RunOptions& options) {
  const auto oriented = [&](const Frame& frame) { return options.bottom_up ? read_upwards(frame) : frame; };
  Sequencer sequencer(backend, [&](const ChainInput&) { return plan; }, {});
  sequencer.replan(options.pictures);
  std::int64_t second = options.second - std::ssize(options.before);
  for (const std::span<const Image> images : {options.before, {&input, 1}, options.after}) {
    for (const Image& image : images) {
      GuardedFrame source(input.format, options.misalignment);
      copy_pixels(input.format, to_frame(image).view, oriented(source.on_host()).view);
      Frame frame = oriented(source.upload(backend));
      frame.time = {second++, 1, {1, 1}};
      sequencer.push(frame);
    }
  }
  sequencer.end();

  std::vector<GuardedFrame> outputs;
  Scheduler scheduler(backend, 1);
  for (bool found = false; !found;) {
    const double seconds = sequencer.ready().value().seconds();
    Work work = sequencer.take();
    found = work.delivers && seconds == options.second + options.field / 2.0;
    outputs.clear();
    for (const FrameFormat& format : plan->outputs)
      work.outputs.push_back(outputs.emplace_back(format, options.misalignment).upload(backend));
    scheduler.submit(work, Mode::graph);
    scheduler.retire();
  }
  std::vector<Image> images;
  for (GuardedFrame& output : outputs) {
    output.download(backend);
    images.push_back(to_image(output.on_host()));
    EXPECT_TRUE(output.canaries_are_whole()) << describe(*plan);
  }
  return images;
}

void OnProcessor::SetUp() {
  const std::int64_t target = GetParam().highway_target;
  if (target == 0) {
    backend_ = gpu();
    if (!backend_) GTEST_SKIP() << survey_gpus().why_none;
    return;
  }
  if ((hwy::SupportedTargets() & target) == 0) GTEST_SKIP() << "this CPU lacks " << GetParam().name;
  hwy::SetSupportedTargetsForTest(target);
  backend_ = open_backend({.choice = BackendChoice::cpu, .threads = 2}, {});
  const std::string expected = hwy::TargetName(target);
  ASSERT_TRUE(backend_->description().starts_with(expected.starts_with("AVX3") ? "AVX-512" : expected))
      << backend_->description();
}

void OnProcessorOrFake::SetUp() {
  if (GetParam().name != "fake") return OnProcessor::SetUp();
  backend_ = std::make_shared<FakeGpu>();
}

void OnProcessor::TearDown() { hwy::SetSupportedTargetsForTest(0); }

Image OnProcessor::filtered(std::string_view chain, const Image& input, const RunOptions& options) {
  ChainInput planned(input.format);
  planned.span = options.span;
  planned.pictures = facts_of(options.pictures);
  return run_guarded(*backend_, make_plan(parse_chain(chain), planned, {{}}, options.fuse), input, options)
      .at(0);
}

Image OnProcessor::delivered(const Image& input, const FrameFormat& target, const RunOptions& options) {
  const OutputRequest request{.choose_format = [&](const ChainOutput&) { return target; }};
  return run_guarded(*backend_, make_plan({}, input.format, {request}, options.fuse), input, options).at(0);
}

}  // namespace reelay::test
