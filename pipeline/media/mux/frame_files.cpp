#include "pipeline/media/mux/frame_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "pipeline/media/mux/output_file.hpp"

namespace reelay {

FrameFiles::FrameFiles(const OutputName& output, const EncoderOptions& options, Notify notify)
    : label_(output.label()),
      name_(sequence_name(output.text()).value()),
      overwrite_(options.overwrite),
      notify_(std::move(notify)),
      first_(options.first_number),
      next_(first_) {
  const OutputFile tried(OutputName(name_.with_number(first_)), overwrite_);
  if (options.is_recording) return;
  const std::filesystem::path folder = std::filesystem::path(output.text()).parent_path();
  if (drafts_.emplace(folder / ".frames.reelay-part-").path().empty())
    throw Error(Fault::runtime, fmt::format("cannot write {}: no folder can be made beside it", label_));
}

void FrameFiles::write(AvPacket packet) {
  throw_if_interrupted();
  const OutputName name(name_.with_number(next_++));
  const auto bytes = std::as_bytes(std::span(packet->data, packet->size));
  if (!drafts_) return write_whole(name, overwrite_, bytes);
  const OutputFile tried(name, overwrite_);
  write_whole(OutputName(drafts_->path() / std::filesystem::path(name.text()).filename()), false, bytes);
}

void FrameFiles::finish() {
  throw_if_interrupted();
  try {
    if (drafts_) give_names();
    const std::vector<std::int64_t> numbers = name_.numbers_in_use();
    const auto later = std::ranges::lower_bound(numbers, next_);
    if (later != numbers.end()) {
      notify_(fmt::format("{} and any later frames were there before, and stay",
                          printable(name_.with_number(*later))));
    }
  } catch (const std::system_error& error) {
    throw Error(Fault::runtime, fmt::format("cannot write {}: {}", label_, error.code().message()));
  }
}

void FrameFiles::give_names() const {
  for (std::int64_t number = first_; number < next_; ++number) {
    const std::filesystem::path name = name_.with_number(number);
    give_name(drafts_->path() / name.filename(), name, overwrite_ ? IfTaken::replace : IfTaken::refuse);
  }
  sync_folder(drafts_->path() / "..");
}

void FrameFiles::throw_if_interrupted() const {
  if (interrupted_) throw Error(Fault::runtime, "cancelled");
}

}  // namespace reelay
