#pragma once

#include <deque>
#include <future>
#include <mutex>
#include <set>
#include <vector>

#include "pipeline/media/read/reader.hpp"

namespace reelay {

/// An image sequence. Each file has a `MediaReader` of its own, and several are decoded at once.
///
/// Every number from the first to the last is a frame. One whose file is missing or unreadable is named to
/// `notify`, and shows the picture before it. For one thread at a time.
class SequenceSource final : public Source {
 public:
  /// Decodes the first frame, and throws an input error that names the cause if there is none.
  /// `backend` may be null. A `stop` while opening throws a runtime error.
  SequenceSource(const InputName& input, const ReaderOptions& options, std::shared_ptr<Backend> backend,
                 Notify notify, const std::stop_token& stop);

  /// From any thread.
  const InputFacts& facts() const { return facts_; }
  /// No tracks, but the frames' timecode; null without one.
  std::shared_ptr<SideTracks> side_tracks() const { return side_tracks_; }
  /// So far. From any thread.
  Damage damage() const;

  std::optional<Frame> read(const std::stop_token& stop) override;
  TimeSpan span() const override;
  bool was_cut() const override { return end_ <= numbers_.back(); }
  void seek(double seconds) override;

 private:
  struct Decoded {
    std::optional<Frame> frame;
    InputFacts facts;
    std::string trouble;  ///< Names the file. With a frame, that is as the decoder repaired it.
  };

  /// On any thread.
  Decoded decode(std::int64_t number) const;
  /// The place in `numbers_` of the last file up to this number.
  std::size_t place_of(std::int64_t number) const;
  /// The readable picture nearest to that place, an earlier one first.
  Decoded nearest_picture(std::size_t place, const std::stop_token& stop);
  Decoded take_decoded(std::size_t place);
  void gather_facts(const Decoded& first, const ReaderOptions& options);
  void note_gap_after(std::size_t place);
  /// Counts and tells of a number once, however often it is played.
  void note_trouble(std::int64_t number, const Damage& damage, const std::string& notice);

  const NumberedName name_;
  const std::string label_;
  const ReaderOptions file_options_;
  const std::shared_ptr<Backend> backend_;
  const Notify notify_;
  const Ratio rate_;
  const std::vector<std::int64_t> numbers_;  ///< Of the files, rising. Never empty.
  InputFacts facts_;
  std::shared_ptr<SideTracks> side_tracks_;
  // Numbers: the part that was asked for, and the next frame.
  std::int64_t begin_ = 0;
  std::int64_t end_ = 0;
  std::int64_t next_ = 0;
  std::optional<Frame> shown_;
  std::size_t shown_place_ = 0;  ///< The last that was tried for `shown_`.
  std::set<std::int64_t> troubled_;

  mutable std::mutex damage_mutex_;
  Damage damage_;

  std::size_t most_ahead_ = 1;
  std::size_t ahead_place_ = 0;             ///< Of the first of these.
  std::deque<std::future<Decoded>> ahead_;  ///< Last, so that its threads end first.
};

}  // namespace reelay
