#include "pipeline/media/read/exact_reader.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/media/libav/libav_versions.hpp"
#include "pipeline/media/read/packet_checker.hpp"

namespace reelay {
namespace {

constexpr std::int64_t lost_place = INT64_MAX;

/// The reader that gave the facts has told all there is.
void tell_nobody(const std::string& /*line*/) {}

}  // namespace

ExactReader::ExactReader(const InputName& input, ReaderOptions options, std::shared_ptr<Backend> backend,
                         const FrameTable& table, const std::stop_token& stop)
    : label_(input.label()),
      options_(std::move(options)),
      backend_(std::move(backend)),
      table_(table),
      key_frames_(table.key_frames),
      router_(input, options_, backend_ ? backend_->host_pool() : own_pool_, tell_nobody, stop, nullptr),
      importer_(router_.demuxer().video(), router_.demuxer().declared_video(), options_.color, backend_) {
  open_decoder();
}

void ExactReader::open_decoder() {
  decoder_.emplace(label_, router_.demuxer().video(), options_.decoder, options_.threads, backend_,
                   tell_nobody);
}

std::optional<Frame> ExactReader::read(std::int64_t number, const std::stop_token& stop) {
  for (bool is_first_try = true; !stop.stop_requested(); is_first_try = false) {
    const auto later = std::ranges::upper_bound(key_frames_, number);
    const auto key = later == key_frames_.begin() ? std::nullopt : std::optional(later[-1]);
    const bool goes_on = next_frame_ <= number && (!key || table_.packet_of_frame[*key] <= next_packet_);
    if (!goes_on && !key) go_to_start(stop);
    if (AvFrame picture = goes_on || !key || go_to_key_frame(*key, stop) ? decode(number, stop) : nullptr) {
      Frame frame = importer_.import(std::move(picture));
      frame.time = table_.times[number];
      // A bitstream may tell these only once.
      const FrameFormat& listed = table_.format_at(number);
      frame.format.orientation = listed.orientation;
      if (frame.format.color.is_hdr() && listed.color.is_hdr())
        frame.format.color.peak_nits = listed.color.peak_nits;
      return frame;
    }
    next_frame_ = lost_place;
    // FFmpeg may lose a stream's last frame after a key frame of an open group, but not after the one before.
    const bool blames_key_frame = table_.decoded || (is_first_try && !decoder_->damage().any());
    if (!blames_key_frame || !began_at_) break;
    if (!stop.stop_requested()) std::erase(key_frames_, *began_at_);
  }
  return std::nullopt;
}

bool ExactReader::is_listed_as(const AVPacket& packet, std::int64_t listed) const {
  const FrameTable::Packet& known = table_.packets[listed];
  // An edit list may play a packet twice.
  const bool needs_time = known.position < 0 || router_.demuxer().container().is("mov");
  return packet.pos == known.position && packet.size == known.size &&
         (!needs_time || packet.pts == known.pts);
}

/// Reads on from wherever a seek has landed. False if that was too late.
bool ExactReader::find_packet(std::int64_t listed, const std::stop_token& stop) {
  const FrameTable::Packet& known = table_.packets[listed];
  while ((found_ = router_.next_video(stop))) {
    if (is_listed_as(*found_, listed)) return true;
    if (known.position < 0 ? found_->pts > known.pts : found_->pos > known.position) break;
  }
  return false;
}

bool ExactReader::go_to_key_frame(std::int64_t key_frame, const std::stop_token& stop) {
  began_at_ = next_frame_ = key_frame;
  next_packet_ = table_.packet_of_frame[key_frame];
  decoder_->flush();
  // Some containers seek by the time of showing and others by that of decoding, and some only roughly.
  for (const std::int64_t lead : {0, 16, 256}) {
    const FrameTable::Packet& aim = table_.packets[std::max<std::int64_t>(next_packet_ - lead, 0)];
    if (router_.seek_to_packet(aim.position, aim.pts != AV_NOPTS_VALUE ? aim.pts : aim.dts, stop) &&
        find_packet(next_packet_, stop))
      return true;
  }
  router_.rewind(0, stop);
  for (std::int64_t packet = 0; packet <= next_packet_; ++packet) found_ = router_.next_video(stop);
  return found_ != nullptr;
}

void ExactReader::go_to_start(const std::stop_token& stop) {
  next_frame_ = lost_place;
  router_.rewind(0, stop);
  open_decoder();  // One that has seen later packets may make more of the first ones.
  found_.reset();
  began_at_.reset();
  next_packet_ = next_frame_ = 0;
}

/// False if it is not the one that the table has next.
bool ExactReader::send_packet(std::int64_t wanted_frame, const std::stop_token& stop) {
  if (next_packet_ == std::ssize(table_.packets)) return decoder_->send(nullptr), true;
  AvPacket packet = found_ ? std::move(found_) : router_.next_video(stop);
  const FrameTable::Packet& known = table_.packets[next_packet_];
  if (!packet || packet->size != known.size) return false;
  packet->pts = known.pts;
  packet->dts = known.dts;
  packet->flags = known.flags;
  if (!table_.decoded && known.frame < wanted_frame && known.frame != began_at_)
    packet->flags |= AV_PKT_FLAG_DISCARD;
  set_tag(*packet, next_packet_++);
  decoder_->send(std::move(packet));
  return true;
}

/// Moves `next_frame_` past it, unless it is shown before the key frame that decoding began at.
bool ExactReader::is_in_its_place(const AVFrame& picture) {
  const std::int64_t packet = tag_of(picture);
  if (table_.decoded && !began_at_) return ++next_frame_, true;
  if (packet < 0 || packet >= std::ssize(table_.packets)) return false;
  const std::int64_t listed = table_.packets[packet].frame;
  if (next_frame_ == began_at_) {
    if (listed < next_frame_) return true;
    const bool stands_alone =
        picture.pict_type == AV_PICTURE_TYPE_I || is_intra_only(router_.demuxer().video().codecpar->codec_id);
    return listed == next_frame_++ && stands_alone;
  }
  if (table_.decoded) return packet == table_.packet_of_frame[next_frame_++];
  return std::exchange(next_frame_, listed + 1) <= listed;
}

AvFrame ExactReader::decode(std::int64_t number, const std::stop_token& stop) {
  decoder_->forget_damage();
  while (next_frame_ <= number && !stop.stop_requested()) {
    AvFrame picture = decoder_->receive();
    // It may have cost a frame, and is hidden in another way where frames are left out.
    if (!table_.decoded && decoder_->damage().any()) break;
    if (picture ? !is_in_its_place(*picture) : decoder_->ended() || !send_packet(number, stop)) break;
    if (next_frame_ == number + 1) return picture;
  }
  return nullptr;
}

}  // namespace reelay
