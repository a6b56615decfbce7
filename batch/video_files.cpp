#include "batch/video_files.hpp"

#include <fstream>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace reelay {
namespace {

/// `.ts` is left to the first bytes, since TypeScript has it too.
constexpr std::string_view video_extensions =
    " .264 .265 .3g2 .3gp .apng .asf .av1 .avi .divx .dv .f4v .flv .gif .h263 .h264 .h265 .hevc .ivf .m1v "
    ".m2t"
    " .m2ts .m2v .m4v .mjpeg .mjpg .mkv .mov .mp4 .mpeg .mpg .mts .mxf .nut .obu .ogm .ogv .qt .rm .rmvb .vc1"
    " .vob .webm .wmv .wtv .y4m ";
/// These begin as videos do.
constexpr std::string_view look_alike_extensions =
    " .avif .cr3 .crdownload .download .heic .heif .lrf .lrv .m4a .m4b .m4p .m4r .mka .mks .part .partial "
    ".sub"
    " .tmp .weba .wma ";

bool begins_as_video(const std::filesystem::path& file) {
  using namespace std::string_view_literals;
  constexpr std::size_t transport_packet = 188;
  std::string head(4 * transport_packet, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return false;
  stream.read(head.data(), static_cast<std::streamsize>(head.size()));
  const auto has = [&head](std::size_t at, std::string_view mark) {
    return head.compare(at, mark.size(), mark) == 0;
  };

  for (const std::string_view box : {"ftyp", "moov", "mdat"}) {
    if (has(4, box)) return true;
  }
  // Matroska, MXF, ASF, an MPEG program stream, and those that spell their names.
  for (const std::string_view mark : {"\x1a\x45\xdf\xa3"sv, "\x06\x0e\x2b\x34"sv, "\x30\x26\xb2\x75"sv,
                                      "\0\0\1\xba"sv, "YUV4MPEG2"sv, "FLV\1"sv}) {
    if (has(0, mark)) return true;
  }
  if (has(0, "RIFF") && has(8, "AVI ")) return true;
  // A transport stream, which may be cut anywhere. Text has no bytes of all ones.
  for (std::size_t at = 0; at < transport_packet; ++at) {
    if (has(at, "G") && has(at + transport_packet, "G") && has(at + 2 * transport_packet, "G") &&
        has(at + 3 * transport_packet, "G")) {
      return head.find('\xff') != std::string::npos;
    }
  }
  return false;
}

}  // namespace

bool may_be_video(const std::filesystem::path& file) {
  const std::string word = " " + lower_case(file.extension().string()) + " ";
  if (video_extensions.find(word) != std::string_view::npos) return true;
  return look_alike_extensions.find(word) == std::string_view::npos && begins_as_video(file);
}

}  // namespace reelay
