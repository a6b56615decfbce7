#include "pipeline/media/job/sequence_source.hpp"

extern "C" {
#include <libavutil/cpu.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.hpp"
#include "pipeline/media/libav/frame_notes.hpp"
#include "pipeline/media/tracks/side_tracks.hpp"

namespace reelay {
namespace {

constexpr Ratio usual_sequence_rate{25, 1};

/// "; did you mean ...?" if the folder has the same name with other digits, or only one sequence.
std::string sequence_suggestion(const NumberedName& name) {
  const std::filesystem::path folder = std::filesystem::path(name.text()).parent_path();
  std::vector<std::string> paths;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", unreadable)) {
    if (has_picture_extension(entry.path())) paths.push_back(folder / entry.path().filename());
  }
  const std::vector<NumberedFiles> found = numbered_among(paths);
  for (const NumberedFiles& other : found) {
    if (found.size() == 1 || other.name.before == name.before)
      return fmt::format("; did you mean '{}'?", printable(other.name.text()));
  }
  return "";
}

std::vector<std::int64_t> numbers_of_frames(const NumberedName& name, const std::string& label) {
  std::vector<std::int64_t> numbers;
  try {
    numbers = name.numbers_in_use();
  } catch (const std::system_error& error) {
    throw Error(Fault::input, fmt::format("cannot open {}: {}", label, error.code().message()));
  }
  if (numbers.empty()) {
    throw Error(Fault::input, fmt::format("cannot open {}: no file has that name, with or without a number{}",
                                          label, sequence_suggestion(name)));
  }
  // Dates and clock times would make days of repeated frames.
  constexpr std::int64_t longest_gap = 100'000;
  const auto leap = std::ranges::adjacent_find(
      numbers, [](std::int64_t number, std::int64_t next) { return next - number > longest_gap; });
  if (leap == numbers.end()) return numbers;
  throw Error(Fault::input, fmt::format("the numbers of {} do not count frames: they leap from {} to {}",
                                        label, leap[0], leap[1]));
}

/// Has room between two frames, for a filter that makes more of them.
FrameTime time_of_frame(std::int64_t index, Ratio rate) {
  std::int64_t period = rate.den;
  int per_second = rate.num;
  for (; per_second < 1000; per_second *= 10) period *= 10;
  return {index * period, period, {1, per_second}};
}

}  // namespace

SequenceSource::SequenceSource(const InputName& input, const ReaderOptions& options,
                               std::shared_ptr<Backend> backend, Notify notify, const std::stop_token& stop)
    : name_(input.sequence().value()),
      label_(input.label()),
      file_options_{
          .decoder = DecoderChoice::software, .threads = 1, .color = options.color, .tracks = options.tracks},
      backend_(std::move(backend)),
      notify_(notify ? std::move(notify) : [](const std::string&) {}),
      rate_(options.sequence_rate.value_or(usual_sequence_rate)),
      numbers_(numbers_of_frames(name_, label_)) {
  const auto count = static_cast<double>(numbers_.back() - numbers_.front() + 1);
  const auto first_from = [&](double seconds) {
    const double index = std::ceil((seconds - typing_error) * rate_.value());
    return numbers_.front() + std::llround(std::clamp(index, 0.0, count));
  };
  const double stop_time = options.start + options.duration.value_or(INFINITY);
  next_ = begin_ = first_from(options.start);
  end_ = first_from(stop_time);
  if (begin_ > numbers_.back()) {
    throw Error(Fault::input, fmt::format("{} has no frame from {:g} s on: its last is at {:g} s", label_,
                                          options.start, (count - 1) / rate_.value()));
  }
  if (begin_ == end_) {
    throw Error(Fault::input,
                fmt::format("{} has no frame between {:g} s and {:g} s", label_, options.start, stop_time));
  }
  shown_place_ = place_of(begin_);
  const Decoded first = nearest_picture(shown_place_, stop);
  if (!first.frame) throw Error(Fault::runtime, fmt::format("stopped while opening {}", label_));
  shown_ = first.frame;
  gather_facts(first, options);

  constexpr std::int64_t most_pixels_ahead = 64'000'000;
  const Size size = facts_.format.size;
  most_ahead_ =
      std::clamp<std::int64_t>(most_pixels_ahead / size.width / size.height, 1,
                               std::min(options.threads > 0 ? options.threads : av_cpu_count(), 16));
}

void SequenceSource::gather_facts(const Decoded& first, const ReaderOptions& options) {
  facts_ = {.format = first.frame->format,
            .duration = static_cast<double>(numbers_.back() - numbers_.front() + 1) * rate_.den / rate_.num,
            .frame_rate = rate_,
            .frames = end_ - begin_,
            .container = "sequence",
            .codec = first.facts.codec,
            .decoder = first.facts.decoder,
            .seekable = true,
            .assumptions = first.facts.assumptions};
  if (const std::string& timecode = first.facts.frame_timecode; !timecode.empty()) {
    const std::int64_t skipped = begin_ - numbers_.front();
    Slate& slate = facts_.slates[0] = with_timecode({.rate = rate_}, timecode);
    slate.timecode = static_cast<int>(std::max<std::int64_t>(slate.timecode - skipped, 0));
    if (options.keep_side_tracks) {
      side_tracks_ = std::make_shared<SideTracks>(std::make_shared<const SideContent>(
          SideContent{.timecode = timecode,
                      .video_start = static_cast<double>(skipped) / rate_.value(),
                      .start = options.start}));
    }
  }
  std::erase_if(facts_.assumptions, [](const std::string& line) { return line.starts_with(untimed_frames); });
  if (!options.sequence_rate) {
    facts_.assumptions.push_back(
        fmt::format("{}: taken as {:g} a second; --input-rate sets that", untimed_frames, rate_.value()));
  }
}

SequenceSource::Decoded SequenceSource::decode(std::int64_t number) const {
  const InputName file = InputName::of_file(name_.with_number(number));
  try {
    // A named pipe would be waited for.
    if (std::error_code unknown; std::filesystem::is_other(file.path(), unknown))
      return {.trouble = file.label() + " is not an ordinary file"};
    MediaReader reader(file, file_options_, backend_, {});
    Decoded decoded{reader.read({}), reader.facts()};
    reader.read({});  // A cut shows only at the end.
    if (reader.damage().any()) decoded.trouble = file.label() + " is damaged";
    // As a video these would be tagged, so that no player guesses otherwise.
    ColorTags& color = decoded.frame.value().format.color;
    if (color.matrix == Matrix::rgb && color.primaries == Primaries::unspecified &&
        color.transfer == Transfer::unspecified &&
        !notes_of(*decoded.frame).side_data.contains(AV_FRAME_DATA_ICC_PROFILE)) {
      color.primaries = Primaries::bt709;
      color.transfer = Transfer::bt709;
      decoded.facts.assumptions.emplace_back("no colours are tagged: taken as BT.709's");
    }
    return decoded;
  } catch (const Error& error) {
    if (error.fault() != Fault::input) throw;
    return {.trouble = error.what()};
  }
}

std::size_t SequenceSource::place_of(std::int64_t number) const {
  return std::ranges::upper_bound(numbers_, number) - numbers_.begin() - 1;
}

SequenceSource::Decoded SequenceSource::take_decoded(std::size_t place) {
  if (place != ahead_place_) ahead_.clear();
  for (std::size_t next = place + ahead_.size();
       ahead_.empty() || (ahead_.size() < most_ahead_ && next < numbers_.size() && numbers_[next] < end_);
       ++next) {
    ahead_.push_back(std::async(most_ahead_ > 1 ? std::launch::async : std::launch::deferred,
                                [this, next] { return decode(numbers_[next]); }));
  }
  std::future<Decoded> first = std::move(ahead_.front());
  ahead_.pop_front();
  ahead_place_ = place + 1;
  Decoded decoded = first.get();
  if (!decoded.trouble.empty()) {
    note_trouble(numbers_[place], {.damaged_frames = 1},
                 decoded.trouble + (decoded.frame ? "" : "; a neighbouring frame takes its place"));
  }
  return decoded;
}

SequenceSource::Decoded SequenceSource::nearest_picture(std::size_t place, const std::stop_token& stop) {
  Decoded decoded = take_decoded(place);
  const std::string trouble = decoded.trouble;
  for (std::size_t step = 1; !decoded.frame && !stop.stop_requested(); ++step) {
    if (step == numbers_.size())
      throw Error(Fault::input, fmt::format("no frame of {} can be read: {}", label_, trouble));
    decoded = decode(numbers_[step <= place ? place - step : step]);
  }
  return decoded;
}

std::optional<Frame> SequenceSource::read(const std::stop_token& stop) {
  if (next_ >= end_ || stop.stop_requested()) return std::nullopt;
  const std::size_t place = place_of(next_);
  if (!shown_) {
    shown_ = nearest_picture(place, stop).frame;
    if (!shown_) return std::nullopt;
  } else if (place != shown_place_) {
    if (Decoded decoded = take_decoded(place); decoded.frame) shown_ = std::move(decoded.frame);
  }
  shown_place_ = place;
  if (numbers_[place] != next_) note_gap_after(place);
  Frame frame = *shown_;
  frame.time = time_of_frame(next_++ - numbers_.front(), rate_);
  return frame;
}

void SequenceSource::seek(double seconds) {
  const double index = std::floor((seconds + typing_error) * rate_.value());
  next_ = numbers_.front() +
          std::llround(std::clamp(index, 0.0, static_cast<double>(end_ - 1 - numbers_.front())));
  shown_.reset();
}

TimeSpan SequenceSource::span() const {
  return {time_of_frame(begin_ - numbers_.front(), rate_).seconds(),
          time_of_frame(end_ - numbers_.front(), rate_).seconds()};
}

void SequenceSource::note_gap_after(std::size_t place) {
  const std::int64_t last = std::min(numbers_[place + 1], end_) - 1;
  if (troubled_.contains(last)) return;
  const std::string first_name = printable(name_.with_number(next_));
  note_trouble(last, {.missing_frames = last - next_ + 1},
               last == next_ ? fmt::format("{} is missing; the frame before takes its place", first_name)
                             : fmt::format("{} to {} are missing; the frame before takes their place",
                                           first_name, printable(name_.with_number(last))));
}

void SequenceSource::note_trouble(std::int64_t number, const Damage& damage, const std::string& notice) {
  if (!troubled_.insert(number).second) return;
  notify_(notice);
  const std::scoped_lock lock(damage_mutex_);
  damage_ += damage;
}

Damage SequenceSource::damage() const {
  const std::scoped_lock lock(damage_mutex_);
  return damage_;
}

}  // namespace reelay
