#include "app/reports.hpp"

#include <fmt/core.h>

#include "base/url_secrets.hpp"

namespace reelay {

Json format_json(const FrameFormat& format) {
  return {{"width", format.size.width},
          {"height", format.size.height},
          {"pixel_format", to_string(format.pixels)},
          {"matrix", to_string(format.color.matrix)},
          {"range", to_string(format.color.range)},
          {"hdr", format.color.is_hdr()}};
}

Json input_json(const InputName& name, const InputFacts& input) {
  Json json{{"name", masked_url(name.text())}, {"container", input.container}, {"codec", input.codec}};
  json.update(format_json(input.format));
  json["frame_rate"] = fmt::format("{}/{}", input.frame_rate.num, input.frame_rate.den);
  json["duration"] = input.duration ? Json(*input.duration) : Json();
  json["assumptions"] = input.assumptions;
  return json;
}

Json outputs_json(const ConvertJob& job, const std::vector<OutputFacts>& outputs) {
  const std::vector<OutputName> names = output_names(job);
  Json list = Json::array();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    list.push_back({{"name", masked_url(names[i].text())},
                    {"container", outputs[i].container},
                    {"codec", outputs[i].codec}});
    list.back().update(format_json(outputs[i].format));
    if (const auto& losses = outputs[i].losses)
      list.back().update({{"dropped", losses->frames}, {"interruptions", losses->interruptions}});
  }
  return list;
}

Json conversion_json(const ConvertJob& job, const Backend& backend, const ConvertReport& report, int status) {
  const SubmitStats& submits = report.stats.submits;
  const Sightings& faces = report.stats.sightings;
  const bool on_gpu = backend.cuda_device().has_value();
  const Json outputs = outputs_json(job, report.outputs);
  return {{"status", status},
          {"backend", backend.name()},
          {"device", backend.description()},
          {"mode", to_string(on_gpu ? job.settings.mode : Mode::stream)},
          {"lanes", on_gpu ? job.settings.lanes : 1},
          {"fused", job.settings.fuse},
          {"decoder", report.input.decoder},
          {"chain", to_string(job.settings.chain)},
          {"frames", report.frames},
          {"frames_with_faces", faces.frames > 0 ? Json(faces.with_faces) : Json()},
          {"dropped", report.dropped},
          {"seconds", to_seconds(report.elapsed)},
          {"graph_launches", submits.graph_launches.count},
          {"captures", submits.captures.count},
          {"graph_updates", submits.graph_updates.count},
          {"instantiations", submits.instantiations.count},
          {"input", input_json(job.input, report.input)},
          {"output", outputs[0]},
          {"outputs", outputs},
          {"damage",
           {{"bad_packets", report.damage.bad_packets},
            {"damaged_frames", report.damage.damaged_frames},
            {"missing_frames", report.damage.missing_frames},
            {"interruptions", report.damage.interruptions},
            {"ended_early", report.damage.ended_early}}}};
}

}  // namespace reelay
