#include "pipeline/media/mux/connection.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "pipeline/media/libav/libav_log.hpp"

namespace reelay {
namespace {

/// Gives what `open` does with the options.
template <class Open>
int with_dictionary(const Tags& options, const Open& open) {
  AVDictionary* dictionary = nullptr;
  add_tags(&dictionary, options);
  const int result = open(&dictionary);
  av_dict_free(&dictionary);
  return result;
}

}  // namespace

Connection::Connection(OutputName url, const AVFormatContext& model, RtspTransport rtsp, std::stop_token stop)
    : url_(std::move(url)),
      model_(model),
      stop_(std::move(stop)),
      output_(container_like(model, url_.text().c_str())) {
  output_->interrupt_callback = {[](void* opaque) {
                                   const auto& self = *static_cast<const Connection*>(opaque);
                                   return self.stop_.stop_requested() || Clock::now() > self.deadline_ ? 1
                                                                                                       : 0;
                                 },
                                 this};
  output_->flush_packets = 1;
  begin_operation();
  if ((output_->oformat->flags & AVFMT_NOFILE) == 0) {
    check(with_dictionary(options(rtsp), [&](AVDictionary** dictionary) {
      return avio_open2(&output_->pb, url_.text().c_str(), AVIO_FLAG_WRITE, &output_->interrupt_callback,
                        dictionary);
    }));
    io_.reset(output_->pb);
  }
  check(with_dictionary(options(rtsp), [&](AVDictionary** dictionary) {
    return avformat_write_header(output_.get(), dictionary);
  }));
}

Connection::~Connection() {
  deadline_ = Clock::now() + std::chrono::seconds(2);
  av_write_trailer(output_.get());
}

/// For the protocol and for the container, each of which takes its own.
Tags Connection::options(RtspTransport rtsp) const {
  const std::string scheme = url_.scheme();
  if (scheme == "rtsp") return {{"rtsp_transport", rtsp == RtspTransport::udp ? "udp" : "tcp"}};
  if (scheme == "udp" || scheme == "srt") {
    // Seven of MPEG-TS's packets fill a datagram. With their lengths, a receiver need not wait for a frame's
    // successor. SRT would discard what is still on its way at the end.
    return {{"pkt_size", "1316"}, {"omit_video_pes_length", "0"}, {"linger", "2"}};
  }
  // FFmpeg would hand the stream's key to any server.
  Tags options{{"tcp_nodelay", "1"}, {"flvflags", "no_duration_filesize"}, {"tls_verify", "1"}};
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) options["ca_file"] = authorities;
  return options;
}

void Connection::send(AvPacket packet) {
  const AVRational tick = model_.streams[packet->stream_index]->time_base;
  if (!origin_) origin_ = to_seconds(packet->dts, tick);
  packet->pts -= to_ticks(*origin_, tick);
  packet->dts -= to_ticks(*origin_, tick);
  if (packet->dts < 0) return;
  av_packet_rescale_ts(packet.get(), tick, output_->streams[packet->stream_index]->time_base);
  begin_operation();
  check(av_write_frame(output_.get(), packet.get()));
}

void Connection::begin_operation() {
  deadline_ = Clock::now() + longest_stall;
  listen_to_libav();
}

void Connection::check(int result) const {
  if (result < 0) throw Error(Fault::runtime, without_secrets_of(url_.text(), cause_of_failure(result)));
}

std::string Connection::cause_of_failure(int result) const {
  if (Clock::now() > deadline_)
    return fmt::format("the server has not answered for {:g} s", to_seconds(longest_stall));
  if (result == AVERROR_HTTP_UNAUTHORIZED) return "the user or password is refused (401 Unauthorized)";
  if (result == AVERROR(ECONNREFUSED)) return error_text(result);
  const std::string logged = cause_of(result);
  const bool has_hung_up = result == AVERROR(EPIPE) || result == AVERROR(ECONNRESET) ||
                           result == AVERROR_EOF ||
                           (logged == error_text(AVERROR(EIO)) && url_.scheme().starts_with("rtmp"));
  return has_hung_up ? "the server has hung up" : logged;
}

}  // namespace reelay
