#include "pipeline/media/read/reader.hpp"

extern "C" {
#include <libavutil/dovi_meta.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/read/frame_clock.hpp"
#include "pipeline/media/read/frame_importer.hpp"
#include "pipeline/media/read/packet_router.hpp"
#include "pipeline/media/read/pulldown.hpp"
#include "pipeline/media/read/video_decoder.hpp"

namespace reelay {
namespace {

Ratio nominal_rate(const Demuxer& demuxer, AVRational in_bitstream, bool has_times) {
  AVStream& video = demuxer.video();
  const AVRational guessed = av_guess_frame_rate(&demuxer.container().context(), &video, nullptr);
  // Where no rate fits the times, FFmpeg's guess is the clock's own.
  constexpr double fastest_guess = 999;
  if (!has_times && is_positive(in_bitstream)) return to_ratio(in_bitstream);
  if (is_positive(guessed) && av_q2d(guessed) <= fastest_guess) return to_ratio(guessed);
  if (is_positive(video.avg_frame_rate)) return to_ratio(video.avg_frame_rate);
  return is_positive(in_bitstream) && av_q2d(in_bitstream) <= fastest_guess ? to_ratio(in_bitstream)
                                                                            : Ratio{25, 1};
}

/// On the frames' clock. Sound often goes on after it.
std::optional<double> claimed_video_end(const Demuxer& demuxer, double origin) {
  const AVStream& video = demuxer.video();
  const std::optional<double> whole = demuxer.claimed_duration();
  if (!whole) return std::nullopt;
  if (video.duration > 0 && video.start_time != AV_NOPTS_VALUE)
    return std::min(*whole, to_seconds(video.start_time + video.duration, video.time_base) - origin);
  // Matroska has a track's end only as a tag.
  const AVDictionaryEntry* tag = av_dict_get(video.metadata, "DURATION", nullptr, 0);
  const std::optional<double> end = tag != nullptr ? read_seconds(tag->value) : std::nullopt;
  return end && *end > origin ? std::min(*whole, *end - origin) : whole;
}

/// Other profiles have a picture that is right without their data.
bool needs_dolby_decoding(const AVStream& video) {
  const auto bytes = side_data(video, AV_PKT_DATA_DOVI_CONF);
  if (bytes.size() < sizeof(AVDOVIDecoderConfigurationRecord)) return false;
  const auto& record = *reinterpret_cast<const AVDOVIDecoderConfigurationRecord*>(bytes.data());
  constexpr int first_for_av1 = 10;
  return record.dv_profile == 5 ||
         (record.dv_profile >= first_for_av1 && record.dv_bl_signal_compatibility_id == 0);
}

}  // namespace

class MediaReader::State {
 public:
  State(const InputName& input, ReaderOptions options, std::shared_ptr<Backend> backend, Notify notify,
        const std::stop_token& stop, const Resumption* resumption)
      : options_(std::move(options)),
        backend_(std::move(backend)),
        notify_(notify ? std::move(notify) : [](const std::string&) {}),
        label_(input.label()),
        router_(input, options_, backend_ ? backend_->host_pool() : own_pool_, notify_, stop, resumption),
        decoder_(label_, router_.demuxer().video(), options_.decoder, options_.threads, backend_, notify_,
                 /*low_delay=*/router_.demuxer().delivery() == Delivery::pushed),
        importer_(router_.demuxer().video(), router_.demuxer().declared_video(), options_.color, backend_) {
    // What the container tells of is named with its tracks.
    const AVStream& video = router_.demuxer().video();
    if (!side_data(video, AV_PKT_DATA_DOVI_CONF).empty()) told_of_.insert(AV_FRAME_DATA_DOVI_RPU_BUFFER);
    if (!side_data(video, AV_PKT_DATA_STEREO3D).empty()) told_of_.insert(AV_FRAME_DATA_STEREO3D);
    find_first_frame(stop);
    if (stop.stop_requested()) throw Error(Fault::runtime, fmt::format("stopped while opening {}", label_));
    if (ready_.empty() || is_past_end(ready_.front())) refuse_for_lack_of_frames();
    gather_facts(ready_.front());
    count_leading_frames(input, stop);
    if (needs_dolby_decoding(router_.demuxer().video())) {
      notify_(fmt::format(
          "{} is Dolby Vision of profile 5 or its kin, which is not YCbCr: its colours will be wrong",
          label_));
    }
    publish_damage();
  }

  const InputFacts& facts() const { return facts_; }
  TimeSpan span() const { return span_; }
  bool was_cut() const { return finished_ && !ran_out_; }
  std::shared_ptr<SideTracks> side_tracks() const { return router_.side_tracks(); }
  std::int64_t dropped() const { return dropped_; }
  std::string network_failure() const { return ran_out_ ? router_.demuxer().network_failure() : ""; }

  Resumption resumption() const {
    Resumption resumption = router_.resumption();
    // Frames may be shown later than they are decoded, or have no times but the clock's.
    const double lead = std::max(last_end_ - resumption.time, 0.0);
    resumption.time += lead;
    resumption.container_time += lead - 1 / facts_.frame_rate.value() / 2;
    return resumption;
  }

  void seek(double seconds) { seek_target_ = std::max(seconds, 0.0); }

  Damage damage() const {
    const std::scoped_lock lock(damage_mutex_);
    Damage damage = damage_;
    if (side_tracks()) damage.bad_packets += side_tracks()->bad_packets() - earlier_bad_packets_;
    return damage;
  }

  std::optional<Frame> read(const std::stop_token& stop) {
    if (seek_target_) {
      go_to(*seek_target_, stop);
      if (stop.stop_requested()) return std::nullopt;
      seek_target_.reset();
    }
    if (finished_) return std::nullopt;
    const bool is_stream = facts_.delivery != Delivery::on_demand;
    std::optional<Frame> frame = is_stream ? next_timely_frame(stop) : next_frame(stop);
    if (frame && !is_past_end(*frame)) {
      last_end_ = frame->time.span().to;
      router_.feed_sound(frame->time.seconds(), stop);
      publish_damage();
      return frame;
    }
    if (!frame && stop.stop_requested()) return std::nullopt;
    finished_ = true;
    ran_out_ = !frame;
    router_.finish(stop);
    if (ran_out_) publish_damage();
    if (!is_stream && !network_failure().empty())
      notify_(fmt::format("{} broke off: {}", label_, network_failure()));
    return std::nullopt;
  }

 private:
  bool is_past_end(const Frame& frame) const {
    return options_.duration && frame.time.seconds() >= options_.start + *options_.duration - typing_error;
  }

  std::optional<Frame> next_frame(const std::stop_token& stop) {
    if (ready_.empty()) return decode_frame(stop);
    Frame frame = std::move(ready_.front());
    ready_.pop_front();
    return frame;
  }

  std::optional<Frame> next_timely_frame(const std::stop_token& stop) {
    // Not before, since writers make their twins of the side tracks until then.
    if (router_.receiver() == nullptr) router_.start_receiving();
    const Receiver& receiver = *router_.receiver();
    // A decoder that never catches up still has to show something.
    const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(200);
    std::optional<Frame> frame = next_frame(stop);
    for (; frame && !is_past_end(*frame) && receiver.is_behind() && Clock::now() < deadline; ++passed_over_)
      frame = next_frame(stop);
    dropped_ = passed_over_ + receiver.skipped();
    return frame;
  }

  std::optional<Frame> decode_frame(const std::stop_token& stop) {
    while (true) {
      if (auto frame = clock_ ? clock_->pop() : std::nullopt) return frame;
      if (AvFrame picture = decoder_.receive()) {
        take_picture(std::move(picture));
      } else if (decoder_.ended()) {
        if (held_first_) start_clock(nullptr);
        if (!clock_) return std::nullopt;
        clock_->finish();
        return clock_->pop();
      } else {
        AvPacket packet = stop.stop_requested() ? nullptr : router_.next_video(stop);
        if (!packet && stop.stop_requested()) return std::nullopt;
        if (packet) set_tag(*packet, packets_sent_++);
        decoder_.send(std::move(packet));
      }
    }
  }

  void take_picture(AvFrame picture) {
    if (!clock_ && !held_first_ &&
        may_be_pulled_down(router_.demuxer().video().codecpar->codec_id, *picture, decoder_.frame_rate())) {
      held_first_ = std::move(picture);
      return;
    }
    if (!clock_) start_clock(picture.get());
    add_to_clock(std::move(picture));
  }

  /// `picture` is the one after `held_first_`, if there is one.
  void start_clock(const AVFrame* picture) {
    const std::optional<Ratio> film_rate =
        held_first_ && picture != nullptr ? pulled_down_rate(*held_first_, *picture, decoder_.frame_rate())
                                          : std::nullopt;
    facts_.frame_rate =
        film_rate.value_or(nominal_rate(router_.demuxer(), decoder_.frame_rate(), router_.has_times()));
    is_pulled_down_ = film_rate.has_value();
    clock_.emplace(to_ratio(router_.demuxer().video().time_base), facts_.frame_rate);
    if (held_first_) add_to_clock(std::move(held_first_));
  }

  /// Of what only pictures tell of, and no filter keeps true.
  void tell_of_dropped_data(const AVFrame& picture) {
    const auto tell = [&](AVFrameSideDataType type, const char* name) {
      if (av_frame_get_side_data(&picture, type) != nullptr && told_of_.insert(type).second)
        notify_(fmt::format("dropped {}", name));
    };
    tell(AV_FRAME_DATA_DYNAMIC_HDR_PLUS, "the HDR10+ data");
    tell(AV_FRAME_DATA_DOVI_RPU_BUFFER, "the Dolby Vision data");
    tell(AV_FRAME_DATA_STEREO3D, "the 3D tag");
  }

  void add_to_clock(AvFrame picture) {
    if (options_.keep_side_tracks) tell_of_dropped_data(*picture);
    if (options_.on_picture) options_.on_picture(tag_of(*picture), picture->pict_type == AV_PICTURE_TYPE_I);
    const bool timed = router_.has_times() && picture->best_effort_timestamp != AV_NOPTS_VALUE;
    auto start = timed ? std::optional(picture->best_effort_timestamp) : std::nullopt;
    if (!std::exchange(has_clocked_a_frame_, true) && !start)
      start = to_ticks(router_.begins_at(), router_.demuxer().video().time_base);
    const std::int64_t duration = timed && !is_pulled_down_ ? duration_of(*picture) : 0;
    const double delay = pulldown_delay(*picture, decoder_.frame_rate());
    if (facts_.frame_timecode.empty()) facts_.frame_timecode = tag_value(picture->metadata, "timecode");
    clock_->push(importer_.import(std::move(picture)), start, duration, delay);
  }

  void restart_decoding() {
    decoder_.flush();
    if (clock_) clock_->restart();
    held_first_.reset();
    ready_.clear();
    finished_ = false;
  }

  /// Decodes one frame from a place that was reached by leaps. False if that went past the target.
  bool lands_by(double target, const std::stop_token& stop) {
    std::optional<Frame> frame = decode_frame(stop);
    if (!frame) return false;
    ready_.push_back(std::move(*frame));
    return ready_.back().time.seconds() <= target + typing_error;
  }

  void find_first_frame(const std::stop_token& stop) {
    const double start = options_.start;
    if (start > 0) {
      // Early enough for a subtitle that is still showing. A broadcast is read through, since its clock may
      // jump.
      constexpr double lead = 10;
      const bool sought = start > lead && !router_.is_broadcast() && router_.seek(start - lead, start, stop);
      const bool skipped = router_.skip_to(start, stop);
      if ((sought || skipped) && !lands_by(start, stop) && router_.demuxer().container().seekable()) {
        router_.rewind(start, stop);
        restart_decoding();
      }
    }
    while (std::optional<Frame> frame = next_frame(stop)) {
      last_skipped_ = frame->time.seconds();
      if (start <= 0 || frame->time.seconds() >= start - typing_error)
        return ready_.push_front(std::move(*frame));
      decoder_.forget_damage();
    }
  }

  void go_to(double target, const std::stop_token& stop) {
    bool landed = false;
    // Containers without an index land anywhere near, and the next key frame may be too late.
    for (const double lead : {0.0, 2.0, 20.0}) {
      const double time = std::min(target, facts_.duration.value_or(target)) - lead;
      if (time <= 0 || !router_.seek(time, target, stop)) break;
      restart_decoding();
      router_.skip_to(target, stop);
      landed = lands_by(target, stop);
      if (landed || stop.stop_requested()) break;
    }
    if (stop.stop_requested()) return;
    if (!landed) {
      router_.rewind(target, stop);
      restart_decoding();
      router_.skip_to(target, stop);
    }
    // Keeps the frame that is on screen at the target, and the one after it that proved so.
    while (ready_.empty() || ready_.back().time.seconds() <= target + typing_error) {
      if (ready_.size() > 1) ready_.pop_front();
      std::optional<Frame> frame = decode_frame(stop);
      if (!frame) break;
      ready_.push_back(std::move(*frame));
    }
  }

  [[noreturn]] void refuse_for_lack_of_frames() const {
    const Demuxer& demuxer = router_.demuxer();
    if (!demuxer.network_failure().empty()) {
      throw Error(Fault::runtime, fmt::format("cannot read {}: {}", label_, demuxer.network_failure()));
    }
    if (!ready_.empty()) {
      throw Error(Fault::input, fmt::format("{} has no frame between {:g} s and {:g} s", label_,
                                            options_.start, options_.start + *options_.duration));
    }
    if (last_skipped_) {
      throw Error(Fault::input, fmt::format("{} has no frame from {:g} s on: its last is at {:g} s", label_,
                                            options_.start, *last_skipped_));
    }
    if (decoder_.refused_a_size()) {
      throw Error(Fault::input,
                  fmt::format("{} has no frame of a usable size: {}", label_, size_limit_text()));
    }
    if (demuxer.index_came_too_late()) {
      throw Error(Fault::input, fmt::format("no frame could be read from {}: its index is at the end, so it "
                                            "must be given as a file",
                                            label_));
    }
    throw Error(Fault::input, fmt::format("no video frame could be read from {}", label_));
  }

  void gather_facts(const Frame& first) {
    const Demuxer& demuxer = router_.demuxer();
    const std::string_view container = demuxer.container().context().iformat->name;
    facts_.format = first.format;
    facts_.duration = demuxer.claimed_duration();
    span_ = {first.time.seconds(), std::min(claimed_video_end(demuxer, router_.origin()).value_or(INFINITY),
                                            options_.start + options_.duration.value_or(INFINITY))};
    facts_.container = container == "yuv4mpegpipe" ? "y4m" : container.substr(0, container.find(','));
    facts_.codec = avcodec_get_name(demuxer.video().codecpar->codec_id);
    facts_.decoder = decoder_.uses_nvdec() ? "nvdec" : "software";
    facts_.has_sound = std::ranges::any_of(demuxer.companions().streams, [&](int index) {
      return demuxer.container().streams()[index]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    });
    facts_.is_still = demuxer.is_still();
    facts_.is_live = demuxer.is_live();
    facts_.delivery = demuxer.delivery();
    facts_.seekable = demuxer.container().seekable() && facts_.delivery == Delivery::on_demand;
    facts_.slates = {
        slate_of(demuxer.container().context(), demuxer.video(), facts_.frame_rate, router_.origin())};
    facts_.assumptions = importer_.assumptions();
    if (!router_.has_times()) {
      facts_.assumptions.push_back(
          fmt::format("{}: taken as {:g} a second", untimed_frames, facts_.frame_rate.value()));
    }
    const double seconds =
        std::min(facts_.duration.value_or(INFINITY) - options_.start, options_.duration.value_or(INFINITY));
    if (options_.start <= 0 && !options_.duration && demuxer.video().nb_frames > 0) {
      facts_.frames = demuxer.video().nb_frames;
    } else if (std::isfinite(seconds)) {
      facts_.frames = std::max<std::int64_t>(to_ticks(seconds, av_inv_q(to_av(facts_.frame_rate))), 1);
    }
  }

  /// Only MP4's index tells of frames that are shown before the first key frame, as AVCHD cameras write them.
  /// Whether they can be decoded shows only by trying, which takes a second reader if this one began later.
  void count_leading_frames(const InputName& input, const std::stop_token& stop) {
    const Demuxer& demuxer = router_.demuxer();
    if (facts_.delivery != Delivery::on_demand || demuxer.container().is("mov") ||
        demuxer.video().codecpar->video_delay == 0)
      return;
    double first = span_.from;
    if (options_.start > 0 && facts_.seekable && input.is(InputName::Kind::file)) {
      const ReaderOptions plain{.decoder = DecoderChoice::software, .threads = 1, .tracks = options_.tracks};
      first = MediaReader(input, plain, nullptr, {}, stop).span().from;
    }
    facts_.slates[0].start = std::min(facts_.slates[0].start, first);
  }

  void publish_damage() {
    const Damage in_container = router_.damage();
    const Damage in_video = decoder_.damage();
    const std::scoped_lock lock(damage_mutex_);
    // A packet that is incomplete is usually unreadable too.
    damage_ = {.bad_packets = std::max(in_container.bad_packets, in_video.bad_packets),
               .damaged_frames = in_video.damaged_frames,
               .ended_early = ran_out_ && in_container.ended_early};
  }

  const ReaderOptions options_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;
  const std::string label_;
  FramePool own_pool_;
  PacketRouter router_;
  VideoDecoder decoder_;
  FrameImporter importer_;
  std::optional<FrameClock> clock_;  ///< From the first picture, which may tell the rate.
  std::deque<Frame> ready_;
  InputFacts facts_;
  TimeSpan span_;
  std::optional<double> seek_target_;
  std::optional<double> last_skipped_;
  AvFrame held_first_;  ///< Until the second picture tells whether they are a film.
  bool is_pulled_down_ = false;
  /// Of side tracks that an earlier connection has filled too.
  const std::int64_t earlier_bad_packets_ = side_tracks() ? side_tracks()->bad_packets() : 0;
  bool has_clocked_a_frame_ = false;
  std::int64_t packets_sent_ = 0;
  double last_end_ = 0;           ///< Of the last frame given out.
  std::int64_t passed_over_ = 0;  ///< Decoded, but too late.
  std::atomic<std::int64_t> dropped_ = 0;
  std::set<AVFrameSideDataType> told_of_;
  bool finished_ = false;
  bool ran_out_ = false;  ///< The input ended before the part that was asked for did.

  mutable std::mutex damage_mutex_;
  Damage damage_;
};

MediaReader::MediaReader(const InputName& input, ReaderOptions options, std::shared_ptr<Backend> backend,
                         Notify notify, const std::stop_token& stop, const Resumption* resumption)
    : state_(std::make_unique<State>(input, std::move(options), std::move(backend), std::move(notify), stop,
                                     resumption)) {}

MediaReader::~MediaReader() = default;

const InputFacts& MediaReader::facts() const { return state_->facts(); }
TimeSpan MediaReader::span() const { return state_->span(); }

bool MediaReader::was_cut() const { return state_->was_cut(); }

Damage MediaReader::damage() const { return state_->damage(); }
std::int64_t MediaReader::dropped() const { return state_->dropped(); }
std::string MediaReader::network_failure() const { return state_->network_failure(); }
Resumption MediaReader::resumption() const { return state_->resumption(); }
std::shared_ptr<SideTracks> MediaReader::side_tracks() const { return state_->side_tracks(); }
std::optional<Frame> MediaReader::read(const std::stop_token& stop) { return state_->read(stop); }
void MediaReader::seek(double seconds) { state_->seek(seconds); }

}  // namespace reelay
