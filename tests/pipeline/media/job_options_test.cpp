#include "pipeline/media/job/job_options.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

namespace reelay {
namespace {

ConvertJob job_from(const std::vector<std::string>& arguments) {
  ConvertJob job;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto row = std::ranges::find(job_options(), arguments[i].substr(2), &JobOption::name);
    if (row == job_options().end()) throw std::invalid_argument(arguments[i]);
    row->field.read(job, row->field.value_name.empty() ? "" : arguments.at(++i));
  }
  return job;
}

TEST(JobOptions, DefaultsAreNeitherPrintedNorRecorded) {
  const ConvertJob job = job_from({"--start", "0", "--decoder", "auto", "--fuse", "ON"});
  EXPECT_THAT(option_arguments(job), testing::IsEmpty());
  EXPECT_EQ(recorded_options(job), "");
}

TEST(JobOptions, EachPrintsWhatItReads) {
  std::vector<std::string> arguments;
  std::istringstream line(
      "--start 1e-05 --duration 3723.5 --input-color bt601:full --input-rate 24000/1001 --camera-mode "
      "1280x720@29.97:mjpeg --mic "
      "hw:1 --reconnect forever --rtsp udp "
      "--program 7 --video-track 0 --audio-tracks 4,3 --decoder nvdec --overwrite --codec libx265 --crf 0 "
      "--bitrate 2500000 --speed slow --encoder-option "
      "b=1=2 "
      "--encoder-option a= --audio-codec none --audio-channels 2 --audio-bitrate 96000 --metadata keep "
      "--container mkv --sequence --first-number 1001 "
      "--ladder 360,720:3000000 --mode stream --fuse off "
      "--lanes 2");
  for (std::string word; line >> word;) arguments.push_back(word);
  for (const JobOption& row : job_options()) EXPECT_THAT(arguments, testing::Contains("--" + row.name));
  EXPECT_EQ(option_arguments(job_from(arguments)), arguments);
}

}  // namespace
}  // namespace reelay
