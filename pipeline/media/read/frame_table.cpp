#include "pipeline/media/read/frame_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "pipeline/media/read/frame_clock.hpp"
#include "pipeline/media/read/packet_checker.hpp"
#include "pipeline/media/read/packet_router.hpp"

namespace reelay {
namespace {

/// No codec shows a frame further than this from its place among the packets.
constexpr std::int64_t widest_reordering = 32;

bool is_key_packet(const FrameTable::Packet& packet) { return (packet.flags & AV_PKT_FLAG_KEY) != 0; }

/// The decoder then has to see it before any later packet, key frame or not.
bool changes_the_decoder(const AVPacket& packet) {
  return std::ranges::any_of(std::span(packet.side_data, packet.side_data_elems), [](const auto& data) {
    return data.type == AV_PKT_DATA_NEW_EXTRADATA || data.type == AV_PKT_DATA_PALETTE;
  });
}

class FrameLister {
 public:
  FrameLister(const InputName& input, const ReaderOptions& options, const std::stop_token& stop)
      : input_(input), options_(options), stop_(stop) {
    FramePool pool;
    PacketRouter router(input, options, pool, [](const std::string&) {}, stop, nullptr);
    const AVStream& video = router.demuxer().video();
    const ContainerInput& container = router.demuxer().container();
    tick_ = to_ratio(video.time_base);
    reorders_ = video.codecpar->video_delay > 0;
    is_intra_only_ = is_intra_only(video.codecpar->codec_id);
    has_key_frames_ = !container.is("gif") && !container.is("apng");
    is_plain_ = router.has_times();
    PacketChecker checker(video);
    while (const AvPacket packet = router.next_video(stop)) {
      if (packet->size > 0 && (packet->flags & AV_PKT_FLAG_DISCARD) == 0)
        shown_.push_back({packet->pts, packet->duration, std::ssize(table_.packets)});
      table_.packets.push_back({packet->pos, packet->pts, packet->dts, packet->size, packet->flags});
      is_plain_ = is_plain_ && (packet->size == 0 || checker.is_one_picture(*packet));
      has_key_frames_ = has_key_frames_ && !changes_the_decoder(*packet);
    }
    throw_if_cut_off(router.demuxer().network_failure());
    is_plain_ = is_plain_ && !router.damage().any();
    std::ranges::stable_sort(shown_, {}, &Shown::pts);
  }

  /// Whether each packet that is to be shown will give one frame, in the order of their times.
  bool packets_tell_the_frames() const {
    if (!is_plain_ || shown_.empty() || !is_key_packet(table_.packets[0])) return false;
    // What is shown before the first key frame refers to pictures that the file lacks.
    if (table_.packets[0].pts == AV_NOPTS_VALUE || shown_[0].pts < table_.packets[0].pts) return false;
    const auto is_odd = [](const Shown& one, const Shown& next) {
      return one.pts == next.pts || next.packet < one.packet - widest_reordering;
    };
    // Where a bare bitstream has been wrapped, the times are those of decoding.
    const bool times_reorder = !std::ranges::is_sorted(shown_, {}, &Shown::packet);
    return std::ranges::adjacent_find(shown_, is_odd) == shown_.end() && times_reorder == reorders_;
  }

  FrameTable from_packets(const InputFacts& facts) && {
    table_.formats[0] = facts.format;
    FrameClock clock(tick_, facts.frame_rate);
    for (const Shown& shown : shown_) {
      add_frame(shown.packet, /*may_be_key=*/true);
      clock.push({}, shown.pts, shown.duration);
      while (const std::optional<Frame> frame = clock.pop()) table_.times.push_back(frame->time);
    }
    clock.finish();
    while (const std::optional<Frame> frame = clock.pop()) table_.times.push_back(frame->time);
    return std::move(table_);
  }

  FrameTable from_pictures(const std::shared_ptr<Backend>& backend) && {
    std::vector<std::pair<std::int64_t, bool>> origins;
    options_.on_picture = [&](std::int64_t packet, bool is_intra) { origins.emplace_back(packet, is_intra); };
    MediaReader reader(input_, options_, backend, {}, stop_);
    std::int64_t faults = 0;
    std::int64_t sound_from = 0;
    for (std::int64_t number = 0; const std::optional<Frame> frame = reader.read(stop_); ++number) {
      // A decoder hides damage with what it has decoded before, so it must not begin at such a picture.
      const Damage damage = reader.damage();
      if (std::exchange(faults, damage.bad_packets + damage.damaged_frames) != faults)
        sound_from = number + widest_reordering;
      const auto [packet, is_intra] = origins.at(number);
      add_frame(packet, (is_intra || is_intra_only_) && number >= sound_from);
      table_.times.push_back(frame->time);
      if (number == 0 || table_.format_at(number) != frame->format) table_.formats[number] = frame->format;
    }
    throw_if_cut_off(reader.network_failure());
    table_.damage = reader.damage();
    table_.decoded = true;
    return std::move(table_);
  }

 private:
  struct Shown {
    std::int64_t pts = 0;
    std::int64_t duration = 0;
    std::int64_t packet = 0;
  };

  void add_frame(std::int64_t packet, bool may_be_key) {
    const std::int64_t number = std::ssize(table_.packet_of_frame);
    table_.packet_of_frame.push_back(packet);
    if (packet < 0 || packet >= std::ssize(table_.packets)) return;  // The file has grown meanwhile.
    table_.packets[packet].frame = number;
    if (has_key_frames_ && may_be_key && is_key_packet(table_.packets[packet]))
      table_.key_frames.push_back(number);
  }

  void throw_if_cut_off(const std::string& network_failure) const {
    if (stop_.stop_requested()) throw Error(Fault::runtime, "stopped while reading " + input_.label());
    if (!network_failure.empty())
      throw Error(Fault::runtime, fmt::format("cannot read {}: {}", input_.label(), network_failure));
  }

  const InputName& input_;
  ReaderOptions options_;
  const std::stop_token& stop_;
  FrameTable table_;
  std::vector<Shown> shown_;  ///< By time.
  Ratio tick_;
  bool reorders_ = false;
  bool is_intra_only_ = false;
  bool has_key_frames_ = false;
  bool is_plain_ = false;
};

}  // namespace

FrameTable list_frames(const InputName& input, const ReaderOptions& options,
                       const std::shared_ptr<Backend>& backend, const InputFacts& facts, bool by_decoding,
                       const std::stop_token& stop) {
  FrameLister lister(input, options, stop);
  if (by_decoding || !lister.packets_tell_the_frames()) return std::move(lister).from_pictures(backend);
  return std::move(lister).from_packets(facts);
}

}  // namespace reelay
