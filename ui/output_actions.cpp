#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "base/url_secrets.hpp"
#include "base/whole_file.hpp"
#include "ui/actions.hpp"
#include "ui/model/convert_line.hpp"
#include "ui/model/labels.hpp"
#include "ui/model/user_files.hpp"

namespace reelay::ui::actions {
namespace {

namespace fs = std::filesystem;

EncoderOptions export_encoder(const Workspace& space) {
  EncoderOptions encoder = space.options.job.encoder;
  encoder.overwrite = false;  // It was given for another file.
  const ExportChoices& choices = space.preferences.export_choices;
  if (!space.view.exports_as_given) encoder = with_video_choices(encoder, choices);
  if (!space.view.exports_as_given && !choices.chosen_format().has_sound) return encoder;
  return with_sound_choice(encoder, choices);
}

std::string output_stem(const Workspace& space) {
  return (plays_a_file(space) ? space.player.input().name.short_name() : "reelay") + "-filtered";
}

InputName with_whole_path(const InputName& input) {
  return input.is(InputName::Kind::file) ? InputName(fs::absolute(input.path())) : input;
}

ConvertJob job_for(const Workspace& space, const Input& input, const std::string& output) {
  ConvertJob job{with_whole_path(input.name), OutputName(output), space.player.settings(), input.options,
                 export_encoder(space)};
  if (joins_inputs(job.settings.chain))
    std::ranges::transform(input.further, std::back_inserter(job.further_inputs), with_whole_path);
  // The command line's camera options outlast the camera, and a job on anything else refuses a microphone.
  job.reader.camera.microphone = space.microphone;
  if (!input.name.is_captured()) job.reader.camera = {};
  if (!has_sequence_input(job)) job.reader.sequence_rate.reset();
  return job;
}

ConvertJob playing_job(const Workspace& space, const std::string& output) {
  ConvertJob job = job_for(space, space.player.input(), output);
  job.reader = space.view.range.applied_to(job.reader);
  return job;
}

/// With a number after the stem where a file, the queue or one of `jobs` has the name.
fs::path free_name(const Workspace& space, const fs::path& stem, const std::vector<ConvertJob>& jobs = {}) {
  const std::string extension = export_extension(space);
  const auto is_taken = [&](const std::string& name) {
    std::error_code unknown;
    return fs::exists(name, unknown) || space.exports.writes(name) ||
           std::ranges::any_of(jobs, [&](const ConvertJob& job) { return job.output.text() == name; });
  };
  std::string name = stem.string() + extension;
  for (int number = 2; is_taken(name); ++number)
    name = fmt::format("{}-{}{}", stem.string(), number, extension);
  return name;
}

/// Throws what can be known before the job runs.
void check_export(const Workspace& space, const ConvertJob& job, ExportSheet& sheet) {
  const fs::path path = job.output.text();
  std::error_code unknown;
  if (!fs::is_directory(path.parent_path(), unknown))
    throw Error(Fault::usage, "there is no folder " + path.parent_path().string());
  check_job(job);
  if (space.exports.writes(path))
    throw Error(Fault::usage, path.filename().string() + " is in the queue already");
  if (fs::exists(path, unknown) && std::exchange(sheet.name_to_replace, sheet.name) != sheet.name)
    throw Error(Fault::usage, path.filename().string() + " exists already");
}

/// Those of the command line that suit any stream.
EncoderOptions stream_encoder(const Workspace& space) {
  const EncoderOptions& given = space.options.job.encoder;
  EncoderOptions encoder{.threads = given.threads, .device = given.device, .network = given.network};
  if (given.codec.ends_with("_nvenc")) encoder.codec = given.codec;
  if (const int kilobits = space.preferences.stream_kilobits; kilobits > 0)
    encoder.bitrate = kilobits * 1000LL;
  return encoder;
}

}  // namespace

void save_still(Workspace& space) { space.outputs.save_still(fresh_file(media_folder("Pictures"), ".png")); }

void toggle_recording(Workspace& space) {
  if (space.outputs.recorded()) {
    space.outputs.stop_recording();
    return;
  }
  const EncoderOptions& encoder = space.options.job.encoder;
  space.outputs.start_recording(fresh_file(media_folder("Videos"), encoder.codec.empty() ? ".mp4" : ".mkv"),
                                encoder);
}

void start_virtual_camera(Workspace& space, const std::string& device) {
  space.outputs.start_virtual_camera(device);
  space.preferences.virtual_camera = device;
}

void open_live_sheet(Workspace& space) {
  StreamAddress& address = space.view.stream_address;
  if (address.url.empty()) {
    constexpr std::string_view masked_key = "/***";
    address.url = space.preferences.stream_url;
    address.needs_key = address.url.ends_with(masked_key);
    if (address.needs_key) address.url.resize(address.url.size() - masked_key.size());
  }
  space.view.sheet = LiveSheet();
}

void go_live(Workspace& space) {
  auto* sheet = std::get_if<LiveSheet>(&space.view.sheet);
  if (sheet == nullptr || space.outputs.streamed()) return;
  StreamAddress& address = space.view.stream_address;
  std::string url(trimmed(address.url));
  const std::string key(trimmed(address.key));
  try {
    if (!begins_as_url(url)) throw Error(Fault::usage, "a URL begins as rtmp:// or srt:// does");
    if (key.empty() && address.needs_key && space.preferences.stream_url == url + "/***")
      throw Error(Fault::usage, "enter the stream key again; it is never saved");
    if (!key.empty()) url += (url.ends_with('/') ? "" : "/") + key;
    if (lacks_secrets(url)) throw Error(Fault::usage, mask_advice);
    if (!key.empty() && !masked_url(url).ends_with("***"))
      throw Error(Fault::usage,
                  "only RTMP takes a stream key; write all that this server needs into the URL");
    space.outputs.start_stream(url, stream_encoder(space));
    space.preferences.stream_url = masked_url(url);
    // The field would show its secrets the next time, perhaps on a screen that is being sent.
    if (!space.preferences.stream_url.starts_with(trimmed(address.url))) address = {};
    space.view.sheet = {};
  } catch (const Error& error) {
    *sheet = {.warning = error.what()};
  }
}

std::string export_extension(const Workspace& space) {
  if (!space.view.exports_as_given)
    return std::string(space.preferences.export_choices.chosen_format().extension);
  const EncoderOptions& encoder = space.options.job.encoder;
  if (!encoder.container.empty()) return (encoder.container.starts_with('.') ? "" : ".") + encoder.container;
  try {
    check_output({.output = OutputName("video.mp4"), .encoder = encoder});
    return ".mp4";
  } catch (const Error&) {
    return ".mkv";
  }
}

std::vector<ConvertJob> export_jobs(const Workspace& space, const ExportSheet& sheet) {
  fs::path path = typed_path(sheet.folder, sheet.name);
  if (sheet.files.empty()) {
    if (!path.has_extension()) path += export_extension(space);
    return {playing_job(space, path)};
  }
  std::vector<ConvertJob> jobs;
  for (const std::string& file : sheet.files) {
    const Input input{InputName(file), options_for_another_input(space)};
    jobs.push_back(
        job_for(space, input, free_name(space, path / (input.name.short_name() + "-filtered"), jobs)));
  }
  return jobs;
}

void open_export_sheet(Workspace& space, std::vector<std::string> files) {
  if (files.empty() && !plays_a_file(space))
    throw Error(Fault::usage, "only a file can be exported; press R to record this video");
  const fs::path folder = files.empty() ? input_folder(space) : fs::absolute(files[0]).parent_path();
  const fs::path name = files.empty() ? free_name(space, folder / output_stem(space)).filename() : folder;
  space.view.dialog.reset();
  space.view.sheet = ExportSheet{.files = std::move(files), .folder = folder, .name = name};
}

void queue_exports(Workspace& space) {
  auto* sheet = std::get_if<ExportSheet>(&space.view.sheet);
  if (sheet == nullptr) return;
  try {
    std::vector<ConvertJob> jobs = export_jobs(space, *sheet);
    for (const ConvertJob& job : jobs) check_export(space, job, *sheet);
    for (ConvertJob& job : jobs) {
      job.encoder.overwrite = sheet->name_to_replace == sheet->name;
      space.exports.add(std::move(job));
    }
    space.view.sheet = {};
  } catch (const Error& error) {
    sheet->warning = error.what();
    sheet->focus = true;
  }
}

void copy_convert_line(Workspace& space) {
  const auto* sheet = std::get_if<ExportSheet>(&space.view.sheet);
  const std::string lines = convert_lines(
      sheet != nullptr ? export_jobs(space, *sheet)
                       : std::vector{playing_job(space, output_stem(space) + export_extension(space))});
  space.window.set_clipboard(lines);
  space.messages.confirm("copied: " + lines);
}

void export_ab_results(Workspace& space) {
  const auto write = [report = space.ab_of_subject.report](Workspace& then, const std::string& name) {
    replace_file(name, to_json(*report));
    then.messages.confirm("saved " + name);
  };
  if (space.ab_of_subject.report)
    space.view.dialog =
        FileDialog::to_save("Export the results", input_folder(space) / "reelay-ab.json", write);
}

}  // namespace reelay::ui::actions
