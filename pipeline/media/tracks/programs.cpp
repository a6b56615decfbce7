#include "pipeline/media/tracks/programs.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace reelay {
namespace {

std::span<AVProgram* const> programs_of(const AVFormatContext& input) {
  return {input.programs, input.nb_programs};
}

std::span<const unsigned> streams_of(const AVProgram& program) {
  return {program.stream_index, program.nb_stream_indexes};
}

bool lists(const AVProgram& program, int stream) {
  return std::ranges::count(streams_of(program), stream) > 0;
}

}  // namespace

Programs::Programs(const AVFormatContext& input)
    : input_(input), may_be_renumbered_(std::string_view(input.iformat->name) == "mpegts") {
  for (const AVProgram* program : programs_of(input)) {
    for (const int stream : streams_of(*program)) members_[program->id].insert(stream);
  }
}

void Programs::add_newcomers() {
  const auto has_gone = [&](int stream) {
    return std::ranges::none_of(programs_of(input_),
                                [&](const AVProgram* program) { return lists(*program, stream); });
  };
  const auto before = members_;
  for (const AVProgram* program : programs_of(input_)) {
    // A new programme may be an old one under another number.
    const bool may_replace = std::ranges::any_of(before, [&](const auto& entry) {
      return (entry.first == program->id || !before.contains(program->id)) &&
             std::ranges::any_of(entry.second, has_gone);
    });
    const auto streams = streams_of(*program);
    for (const int stream : streams) {
      if (!may_be_renumbered_ || !may_replace) {
        members_[program->id].insert(stream);
      } else if (!program_of(stream)) {
        first_listings_.try_emplace(stream, program->id, std::set<int>(streams.begin(), streams.end()));
      }
    }
  }
}

std::optional<int> Programs::program_of(int stream) const {
  const auto found =
      std::ranges::find_if(members_, [&](const auto& entry) { return entry.second.contains(stream); });
  return found != members_.end() ? std::optional(found->first) : std::nullopt;
}

bool Programs::is_doubtful(int stream) const {
  return may_be_renumbered_ && !members_.empty() && !program_of(stream);
}

void Programs::follow(int program) {
  if (!may_be_renumbered_) return;
  followed_ = program;
  for (const int stream : members_.at(program)) players_[stream] = stream;
}

/// The followed programme's streams at the time of this stream's packet.
std::set<int> Programs::on_air_with(int stream) {
  if (auto first = first_listings_.extract(stream)) {
    auto& [program, streams] = first.mapped();
    if (program == *followed_ || !members_.contains(program)) return std::move(streams);
  }
  const auto programs = programs_of(input_);
  auto found = std::ranges::find(programs, *followed_, &AVProgram::id);
  if (found == programs.end() || (*found)->nb_stream_indexes == 0) {
    found = std::ranges::find_if(programs, [&](const AVProgram* each) {
      return !members_.contains(each->id) && lists(*each, stream);
    });
  }
  if (found == programs.end()) return {};
  return {streams_of(**found).begin(), streams_of(**found).end()};
}

std::optional<int> Programs::vacant_role_for(int stream, const std::set<int>& on_air) {
  if (players_.contains(stream))
    return on_air.contains(players_[stream]) ? std::nullopt : std::optional(stream);
  const auto language = [&](int each) { return tag_value(input_.streams[each]->metadata, "language"); };
  std::optional<int> best;
  std::vector<int> unfit;
  for (const auto& [role, player] : players_) {
    if (on_air.contains(player) || codec_of(role).codec_type != codec_of(stream).codec_type) continue;
    if (codec_of(role).codec_id != codec_of(stream).codec_id) {
      unfit.push_back(role);
    } else if (!best || (language(role) == language(stream) && language(*best) != language(stream))) {
      best = role;
    }
  }
  if (!best) lost_.insert(unfit.begin(), unfit.end());
  return best;
}

std::optional<int> Programs::role_of(const AVPacket& packet) {
  const int stream = packet.stream_index;
  if (!followed_ || additions_.contains(stream)) return stream;
  // The demuxer holds a stream's last packets back until more of it come.
  const auto replaced = replaced_at_.find(stream);
  const bool was_replaced = replaced != replaced_at_.end();
  if (was_replaced && packet.pos >= 0 && packet.pos < replaced->second) return std::nullopt;
  for (const auto& [role, player] : players_) {
    if (player == stream) return role;
  }
  const std::set<int> on_air = on_air_with(stream);
  if (!on_air.contains(stream)) {
    const bool is_stray =
        !was_replaced && !program_of(stream) &&
        std::ranges::none_of(programs_of(input_), [&](auto* each) { return lists(*each, stream); });
    return is_stray ? std::optional(stream) : std::nullopt;
  }
  if (was_replaced && packet.pos < 0) return std::nullopt;
  if (const std::optional<int> role = vacant_role_for(stream, on_air)) {
    replaced_at_[std::exchange(players_[*role], stream)] = packet.pos;
    has_been_renumbered_ = true;
    return role;
  }
  if (players_.contains(stream)) return std::nullopt;
  additions_.insert(stream);
  return stream;
}

}  // namespace reelay
