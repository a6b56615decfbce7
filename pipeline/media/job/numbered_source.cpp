#include "pipeline/media/job/numbered_source.hpp"

#include "pipeline/media/job/open_source.hpp"
#include "pipeline/media/read/exact_reader.hpp"

namespace reelay {
namespace {

class NumberedFile : public NumberedSource {
 public:
  NumberedFile(const InputName& input, const ReaderOptions& options, const std::shared_ptr<Backend>& backend,
               FrameTable table, const std::stop_token& stop)
      : input_(input), table_(std::move(table)), reader_(input, options, backend, table_, stop) {}

  const FrameTable& table() const override { return table_; }
  Damage damage() const override { return table_.damage; }

  std::optional<Frame> read(std::int64_t number, const std::stop_token& stop) override {
    return input_.keeping_secrets([&] { return reader_.read(number, stop); });
  }

 private:
  InputName input_;
  FrameTable table_;
  ExactReader reader_;
};

/// The demo or an image sequence, whose frames are evenly timed and whose seeks are exact.
class NumberedByTime : public NumberedSource {
 public:
  NumberedByTime(OpenedSource opened, const std::stop_token& stop) : opened_(std::move(opened)) {
    const std::optional<Frame> first = opened_.source->read(stop);
    if (!first) throw Error(Fault::runtime, "stopped while counting frames");
    table_.formats[0] = first->format;
    table_.decoded = true;
    for (FrameTime time = first->time; std::ssize(table_.times) < opened_.facts.frames;
         time.start += time.duration)
      table_.times.push_back(time);
  }

  const FrameTable& table() const override { return table_; }
  Damage damage() const override { return opened_.damage(); }

  std::optional<Frame> read(std::int64_t number, const std::stop_token& stop) override {
    const FrameTime& time = table_.times[number];
    if (number != next_) opened_.source->seek(time.seconds() + time.length() / 4);
    std::optional<Frame> frame = opened_.source->read(stop);
    next_ = frame ? number + 1 : -1;
    return frame;
  }

 private:
  OpenedSource opened_;
  FrameTable table_;
  std::int64_t next_ = 1;
};

}  // namespace

std::unique_ptr<NumberedSource> number_frames(const InputName& input, const ReaderOptions& options,
                                              const std::shared_ptr<Backend>& backend,
                                              const InputFacts& facts, bool by_decoding, const Notify& notify,
                                              const std::stop_token& stop) {
  if (input.is(InputName::Kind::demo) || input.sequence())
    return std::make_unique<NumberedByTime>(open_source(input, options, backend, notify, stop), stop);
  return input.keeping_secrets([&] {
    return std::make_unique<NumberedFile>(
        input, options, backend, list_frames(input, options, backend, facts, by_decoding, stop), stop);
  });
}

}  // namespace reelay
