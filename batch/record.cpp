#include "batch/record.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/whole_file.hpp"

namespace reelay {
namespace {

using RecordJson = nlohmann::json;

constexpr int record_version = 1;

/// JSON holds only Unicode, and a name may be any bytes.
std::string escaped_bytes(std::string_view bytes) {
  std::string marked;
  for (const char byte : bytes) marked += byte == '\\' ? std::string("\\x5c") : std::string(1, byte);
  return printable(marked);
}

std::string unescaped_bytes(const RecordJson& json) {
  const auto text = json.get<std::string>();
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '\\' && i + 3 < text.size()) {
      std::from_chars(&text[i + 2], &text[i + 4], byte, 16);
      i += 3;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

RecordJson file_json(std::string_view name, const FileStamp& stamp) {
  return {{"name", escaped_bytes(name)}, {"size", stamp.size}, {"modified_ns", stamp.modified_ns}};
}

FileStamp stamp_in(const RecordJson& file) { return {file.at("size"), file.at("modified_ns")}; }

RecordJson written_json(const std::vector<WrittenFile>& files) {
  RecordJson list = RecordJson::array();
  for (const WrittenFile& file : files)
    list.emplace_back(file_json(file.name, file.stamp))["xxh128"] = file.digest;
  return list;
}

std::vector<WrittenFile> written_in(const RecordJson& list) {
  std::vector<WrittenFile> files;
  for (const RecordJson& file : list) {
    files.push_back({unescaped_bytes(file.at("name")), stamp_in(file), file.at("xxh128")});
  }
  return files;
}

}  // namespace

std::optional<Record> load_record(const std::filesystem::path& path) {
  std::ifstream stream(path);
  if (!stream && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!stream) throw_file_error("read", path);
  try {
    const RecordJson json = RecordJson::parse(stream);
    if (json.at("version") != record_version) {
      throw Error(Fault::usage, fmt::format("{} was written by a later version of Reelay", path.string()));
    }
    Record record;
    record.input = unescaped_bytes(json.at("input").at("name"));
    record.input_stamp = stamp_in(json.at("input"));
    record.settings = unescaped_bytes(json.at("settings"));
    record.status = json.at("status");
    record.cause = unescaped_bytes(json.at("cause"));
    record.frames = json.at("frames");
    for (const RecordJson& warning : json.value("warnings", RecordJson::array()))
      record.warnings.push_back(unescaped_bytes(warning));
    record.outputs = written_in(json.at("outputs"));
    record.earlier = written_in(json.at("earlier"));
    return record;
  } catch (const RecordJson::exception&) {
    return std::nullopt;
  }
}

void save_record(const std::filesystem::path& path, const Record& record) {
  RecordJson json{{"version", record_version},
                  {"input", file_json(record.input, record.input_stamp)},
                  {"settings", escaped_bytes(record.settings)},
                  {"status", record.status},
                  {"cause", escaped_bytes(record.cause)},
                  {"frames", record.frames},
                  {"outputs", written_json(record.outputs)},
                  {"earlier", written_json(record.earlier)}};
  for (const std::string& warning : record.warnings) json["warnings"].push_back(escaped_bytes(warning));
  replace_file(path, json.dump() + '\n', draft_of(path).filename());
}

std::filesystem::path draft_of(const std::filesystem::path& record_path) {
  return record_path.string() + ".new";
}

}  // namespace reelay
