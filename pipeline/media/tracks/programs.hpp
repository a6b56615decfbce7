#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "pipeline/media/libav/libav.hpp"

namespace reelay {

/// The programmes of a broadcast: which streams belong together, and which carries on for one that has gone.
/// Streams are named by their indexes, and programmes by their numbers.
class Programs {
 public:
  /// Right after the header has been read. The input must outlive this.
  explicit Programs(const AVFormatContext& input);
  /// While and after the streams are studied: takes in those that have been added, unless others have gone.
  void add_newcomers();

  /// Each programme's streams. Empty for most containers.
  const std::map<int, std::set<int>>& all() const { return members_; }
  /// The first one, if it is in any.
  std::optional<int> program_of(int stream) const;
  /// Whether the stream has turned up later, and not as a plain addition. It may be another's successor.
  bool is_doubtful(int stream) const;

  /// From now on `role_of` is for this programme.
  void follow(int program);
  /// The stream that this packet carries on, which is its own unless the broadcaster has renumbered them.
  /// Nothing for another programme's packet, or a leftover of a stream that has been replaced.
  std::optional<int> role_of(const AVPacket& packet);
  /// After a seek.
  void restart() { replaced_at_.clear(); }
  bool has_been_renumbered() const { return has_been_renumbered_; }
  /// Whether a stream that cannot carry this one on has taken its place.
  bool has_lost(int role) const { return lost_.contains(role); }

 private:
  const AVCodecParameters& codec_of(int stream) const { return *input_.streams[stream]->codecpar; }
  std::set<int> on_air_with(int stream);
  std::optional<int> vacant_role_for(int stream, const std::set<int>& on_air);

  const AVFormatContext& input_;
  const bool may_be_renumbered_;
  std::map<int, std::set<int>> members_;
  /// For a stream that turned up while the input was studied: its programme's number and streams at that
  /// moment. The tables have moved on when its packets are given out.
  std::map<int, std::pair<int, std::set<int>>> first_listings_;
  std::optional<int> followed_;
  std::map<int, int> players_;  ///< For each stream of the programme, the one that carries it now.
  std::map<int, std::int64_t> replaced_at_;  ///< Byte positions.
  std::set<int> additions_;
  std::set<int> lost_;
  bool has_been_renumbered_ = false;
};

}  // namespace reelay
