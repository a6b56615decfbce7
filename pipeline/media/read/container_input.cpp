#include "pipeline/media/read/container_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "filters/core/picture/frame_format.hpp"

namespace reelay {
namespace {

constexpr const char* network_protocols =
    "http,https,httpproxy,tcp,tls,udp,rtp,srtp,rtmp,rtmps,rtmpt,rtmpts,srt,rist,ftp,sftp,mmsh,mmst,crypto,"
    "data";

/// Formats that only say where the video is.
bool names_other_sources(std::string_view demuxer) {
  constexpr auto lists = std::to_array<std::string_view>({"concat", "hls", "dash", "imf", "sdp", "vobsub"});
  return std::ranges::find(lists, demuxer) != lists.end();
}

/// FFmpeg needs more packets than this to tell one from a program stream.
bool is_tiny_transport_stream(const InputFile& file) {
  constexpr int packet_bytes = 188;
  constexpr int sync_byte = 0x47;
  const bool begins_payload = (file.head()[1] & 0xE0) == 0x40 && (file.head()[3] & 0xD0) == 0x10;
  return file.head()[0] == sync_byte && begins_payload && file.size() % packet_bytes == 0 &&
         file.size() <= 11 * packet_bytes;
}

/// The format has no signature, so its name and a plausible header have to do.
bool is_targa(const InputFile& file, const std::string& path) {
  constexpr int run_length_flag = 8;
  const int palettes = file.head()[1];
  const int kind = file.head()[2] & ~run_length_flag;  // With a palette, in colour or grey.
  const bool plausible = kind == 1 ? palettes == 1 : (kind == 2 || kind == 3) && palettes <= 1;
  return plausible && file.seekable() && av_match_ext(path.c_str(), "tga") != 0;
}

int refuse_to_open(AVFormatContext* /*context*/, AVIOContext** /*io*/, const char* /*url*/, int /*flags*/,
                   AVDictionary** /*options*/) {
  return AVERROR(EPERM);
}

Tags rtsp_options(RtspTransport transport) {
  // Over UDP: microseconds to wait for a packet that is out of order, and room for a large key frame.
  Tags options{{"max_delay", "100000"}, {"buffer_size", "4194304"}};
  if (transport == RtspTransport::automatic) {
    options["rtsp_flags"] = "prefer_tcp";
  } else {
    options["rtsp_transport"] = transport == RtspTransport::tcp ? "tcp" : "udp";
  }
  return options;
}

}  // namespace

bool is_bare_socket(const InputName& input) {
  constexpr auto schemes = std::to_array<std::string_view>({"tcp", "tls", "udp", "rtp", "srt", "rist"});
  return std::ranges::count(schemes, input.scheme()) > 0;
}

std::string size_limit_text() {
  // The second is FFmpeg's.
  return fmt::format("a picture may have {} pixels a side, and 264 million in all", max_side);
}

ContainerInput::ContainerInput(const InputName& input, const ReaderOptions& options, std::stop_token stop,
                               LogTap& tap)
    : label_(input.label()),
      timeout_(options.network_timeout),
      tap_(input.is(InputName::Kind::url) ? &tap : nullptr) {
  begin_waiting(std::move(stop));
  if (input.is(InputName::Kind::url)) {
    open_url(input, options.network.rtsp, tap);
  } else {
    open_file(input, tap);
  }
  opened_at_ = Clock::now();
}

int ContainerInput::open(const std::string& url, const AVInputFormat* format, const Tags& options,
                         LogTap& tap, AVCodecID video_codec) {
  AVDictionary* dictionary = nullptr;
  add_tags(&dictionary, options);
  AVFormatContext* context = allocated(avformat_alloc_context());
  context->opaque = &tap;
  context->video_codec_id = video_codec;
  context->interrupt_callback = {
      [](void* self) { return static_cast<ContainerInput*>(self)->should_give_up() ? 1 : 0; }, this};
  if (file_) {
    context->pb = file_->io();
    context->io_open = refuse_to_open;
  }
  listen_to_libav();
  const int result = avformat_open_input(&context, url.c_str(), format, &dictionary);
  av_dict_free(&dictionary);
  context_.reset(context);
  return result;
}

void ContainerInput::open_file(const InputName& input, LogTap& tap) {
  file_.emplace(input, [this] { return stopped(); });
  // By content alone: an extension would make a film of any text.
  const AVInputFormat* format = nullptr;
  int result = av_probe_input_buffer2(file_->io(), &format, "", nullptr, 0, 0);
  throw_if_cut_off(result);
  if (file_->size() == 0) throw Error(Fault::input, fmt::format("{} is empty", label_));
  if (is_tiny_transport_stream(*file_)) format = av_find_input_format("mpegts");
  const bool targa = is_targa(*file_, input.path());
  if (targa) format = av_find_input_format("image2pipe");
  if (format == nullptr)
    throw Error(Fault::input, fmt::format("{} is not a video in any known format", label_));
  if (names_other_sources(format->name)) {
    throw Error(Fault::input,
                fmt::format("{} is a playlist, not a video; what it names is not opened", label_));
  }
  result =
      open("", format, {{"protocol_whitelist", "none"}}, tap, targa ? AV_CODEC_ID_TARGA : AV_CODEC_ID_NONE);
  throw_if_cut_off(result);
  if (result < 0) refuse_header(format->name, result);
}

void ContainerInput::open_url(const InputName& input, RtspTransport rtsp, LogTap& tap) {
  const std::string scheme = input.scheme();
  const bool is_rtsp = scheme.starts_with("rtsp");
  is_pushed_ = is_rtsp || scheme.starts_with("rtmp") || is_bare_socket(input);
  Tags options = is_rtsp ? rtsp_options(rtsp) : Tags();
  options["protocol_whitelist"] = network_protocols;
  // FFmpeg would study some streams for 5 s and more, before the first picture. A broadcast's sound may
  // come a second after its picture, and nothing else describes it.
  if (is_pushed_) options["analyzeduration"] = is_bare_socket(input) ? "2000000" : "500000";
  if (scheme == "udp") options["overrun_nonfatal"] = "1";
  const int result = open(input.text(), nullptr, options, tap);
  if (result >= 0) return;
  if (result == AVERROR_HTTP_UNAUTHORIZED) {
    throw Error(Fault::input,
                fmt::format("cannot open {}: the user or password is refused (401 Unauthorized)", label_));
  }
  constexpr std::array lasting{AVERROR_HTTP_BAD_REQUEST, AVERROR_HTTP_FORBIDDEN,     AVERROR_HTTP_NOT_FOUND,
                               AVERROR_HTTP_OTHER_4XX,   AVERROR_PROTOCOL_NOT_FOUND, AVERROR(EINVAL)};
  if (!timed_out_ && std::ranges::find(lasting, result) != lasting.end()) {
    throw Error(Fault::input, fmt::format("cannot open {}: {}", label_, cause_of(result)));
  }
  throw_if_cut_off(result);
  refuse_header("", result);
}

void ContainerInput::refuse_header(std::string_view demuxer, int result) const {
  const std::string cause = cause_of(result);
  if (cause.starts_with("moov atom not found")) {
    throw Error(Fault::input,
                fmt::format("{} has no index: it was cut short, or is still being written", label_));
  }
  if (cause.starts_with("Picture size")) {
    throw Error(Fault::input, fmt::format("{}: {}; {}", label_, lower_case(cause), size_limit_text()));
  }
  const std::string_view kind = demuxer.substr(0, demuxer.find(','));
  throw Error(Fault::input, fmt::format("{} is not a readable {}{}video: {}", label_, kind,
                                        kind.empty() ? "" : " ", cause));
}

bool ContainerInput::seekable() const {
  return context_->pb != nullptr && (context_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0;
}

int ContainerInput::study_streams(std::function<void()> between_packets) {
  between_packets_ = std::move(between_packets);
  const int result = avformat_find_stream_info(context_.get(), nullptr);
  between_packets_ = nullptr;
  return result;
}

void ContainerInput::begin_waiting(std::stop_token stop) {
  if (tap_ != nullptr) tap_->hear_network();
  stop_ = std::move(stop);
  bytes_at_last_progress_ = bytes_read();
  last_progress_ = Clock::now();
}

std::int64_t ContainerInput::bytes_read() const {
  return context_ && context_->pb != nullptr ? context_->pb->bytes_read : 0;
}

bool ContainerInput::should_give_up() {
  if (between_packets_) between_packets_();
  if (file_) return false;  // A pipe asks for itself, and a file stays usable after a stop.
  // A large index or frame may take long over a slow line, but a drip would never end.
  constexpr std::int64_t least_progress_bytes = 16 << 10;
  if (bytes_read() - bytes_at_last_progress_ >= least_progress_bytes) {
    bytes_at_last_progress_ = bytes_read();
    last_progress_ = Clock::now();
  }
  timed_out_ = timed_out_ || Clock::now() - last_progress_ > timeout_;
  return timed_out_ || stopped();
}

std::optional<std::string> ContainerInput::network_failure(int result) const {
  if (file_) return std::nullopt;
  if (timed_out_) {
    return fmt::format("timed out after {:g} s without a frame", to_seconds(timeout_));
  }
  if (result < 0 && context_ && context_->pb != nullptr && context_->pb->error < 0)
    result = context_->pb->error;
  if (result >= 0 || result == AVERROR_EOF || result == AVERROR_INVALIDDATA || result == AVERROR(EAGAIN)) {
    return std::nullopt;
  }
  return error_text(result);
}

void ContainerInput::throw_if_cut_off(int result) const {
  if (stopped()) throw Error(Fault::runtime, fmt::format("stopped while opening {}", label_));
  if (file_) file_->throw_if_failed();
  if (const auto failure = network_failure(result)) {
    throw Error(Fault::runtime, fmt::format("cannot read {}: {}", label_, *failure));
  }
}

}  // namespace reelay
