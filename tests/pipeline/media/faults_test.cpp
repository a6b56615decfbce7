// Fails each system call and each allocation of a job in turn. The linker sends the calls here.

#include <sys/types.h>
#include <sys/uio.h>

#include <cerrno>
#include <fstream>

#include "pipeline/media/job/convert_job.hpp"
#include "tests/pipeline/media/media_test.hpp"

namespace {

/// Goes down with each call, and the call that finds it at 0 fails.
std::atomic<int> calls_until_failure = -1;

template <class Call>
auto unless_it_is_time(int error, Call call) -> decltype(call()) {
  if (calls_until_failure-- != 0) return call();
  errno = error;
  return -1;
}

}  // namespace

extern "C" {
ssize_t __real_pread(int file, void* bytes, size_t count, off_t position);
ssize_t __real_writev(int file, const iovec* pieces, int count);
int __real_fdatasync(int file);
int __real_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags);

// Short reads and writes make many calls of a small file.
ssize_t __wrap_pread(int file, void* bytes, size_t count, off_t position) {
  return unless_it_is_time(
      EIO, [&] { return __real_pread(file, bytes, std::min<size_t>(count, 4096), position); });
}
ssize_t __wrap_writev(int file, const iovec* pieces, int count) {
  const iovec first{pieces->iov_base, std::min<size_t>(pieces->iov_len, 4096)};
  return unless_it_is_time(ENOSPC, [&] { return __real_writev(file, count > 1 ? pieces : &first, count); });
}
int __wrap_fdatasync(int file) {
  return unless_it_is_time(EDQUOT, [&] { return __real_fdatasync(file); });
}
int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  return unless_it_is_time(EIO, [&] { return __real_renameat2(from_folder, from, to_folder, to, flags); });
}
}

namespace reelay {
namespace {

class Faults : public MediaTest {
 protected:
  ConvertJob job(const std::string& input, std::string_view output) const {
    ConvertJob made{.input = InputName(input),
                    .output = OutputName(path(output)),
                    .reader = {.threads = 2},
                    .encoder = {.threads = 1}};
    made.settings.chain = parse_chain("blur=1");
    if (!output.ends_with("y4m")) made.encoder.speed = "ultrafast";
    return made;
  }

  static std::ptrdiff_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  }

  /// `counter` counts down to the step that fails. Returns how many steps the job has.
  int fail_each_step(const ConvertJob& job, int frames,
                     const std::function<std::atomic<int>&(PinnedBackend&)>& counter) {
    const std::vector<std::string> files_before = files();
    const std::ptrdiff_t descriptors = open_descriptors();
    for (int step = 0;; ++step) {
      SCOPED_TRACE(fmt::format("step {} of {} to {}", step, job.input.text(), job.output.text()));
      const auto backend = std::make_shared<PinnedBackend>();
      counter(*backend) = step;
      try {
        const ConvertReport report = convert(job, backend, {.notify = [](const std::string&) {}});
        EXPECT_GE(counter(*backend).exchange(-1), 0) << "a failure was taken for success";
        EXPECT_EQ(report.frames, frames);
        EXPECT_FALSE(report.damage.any());
        EXPECT_TRUE(std::filesystem::remove(job.output.text()));
        return step;
      } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::runtime) << error.what();
        EXPECT_THAT(error.what(),
                    testing::ContainsRegex("Input/output error|No space left|quota|pinned memory"));
      }
      EXPECT_THAT(files(), testing::UnorderedElementsAreArray(files_before));
      EXPECT_EQ(open_descriptors(), descriptors);
      EXPECT_EQ(backend.use_count(), 1);
      if (HasFailure()) return step;
    }
  }

  void fail_each_step_of_each_kind(int least_steps,
                                   const std::function<std::atomic<int>&(PinnedBackend&)>& counter) {
    const char* with_sound = "-f lavfi -i sine=d=0.4 -qp 5 -c:v libx264";
    for (const ConvertJob& each :
         {job(clip("in.mp4", 10, with_sound), "out.mp4"), job(clip("in.ts", 10, with_sound), "out.mkv"),
          job(clip("in.mkv", 10, with_sound), "out.mov"), job(clip("in.y4m", 10), "out.y4m")}) {
      EXPECT_GE(fail_each_step(each, 10, counter), least_steps);
    }
  }
};

TEST_F(Faults, EachReadAndWriteMayFail) {
  fail_each_step_of_each_kind(10, [](PinnedBackend&) -> std::atomic<int>& { return calls_until_failure; });
}

TEST_F(Faults, EachFrameAllocationMayFail) {
  fail_each_step_of_each_kind(
      2, [](PinnedBackend& backend) -> std::atomic<int>& { return backend.allocations_until_failure; });
}

TEST_F(Faults, AFileThatAppearsMeanwhileIsLeftAlone) {
  ConvertJob demo = job("demo", "out.mp4");
  demo.reader.duration = 1e6;
  std::stop_source stop;
  const auto put_in_the_way = [&](const ConvertProgress& progress) {
    if (progress.frames == 0) return;
    std::ofstream(demo.output.text()) << "mine";
    stop.request_stop();
  };
  EXPECT_THAT(
      [&] {
        convert(demo, std::make_shared<PinnedBackend>(),
                {.progress = put_in_the_way, .stop_reading = stop.get_token()});
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("already exists")));
  EXPECT_THAT(files(), testing::ElementsAre("out.mp4"));
  EXPECT_EQ(std::filesystem::file_size(demo.output.text()), 4);
}

TEST_F(Faults, ACancelLeavesNothing) {
  for (const std::string& input : {std::string("demo"), clip("in.mp4", 10)}) {
    std::stop_source stop;
    stop.request_stop();
    EXPECT_TRUE(
        convert(job(input, "out.mp4"), std::make_shared<PinnedBackend>(), {.cancel = stop.get_token()})
            .cancelled);
    EXPECT_THAT(files(), testing::ElementsAre("in.mp4"));
  }
}

}  // namespace
}  // namespace reelay
