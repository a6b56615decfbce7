#include "pipeline/media/job/open_source.hpp"

#include "pipeline/media/camera/camera_source.hpp"
#include "pipeline/media/job/demo_source.hpp"
#include "pipeline/media/job/sequence_source.hpp"
#include "pipeline/media/read/stream_source.hpp"

namespace reelay {
namespace {

constexpr double demo_seconds = 5;

/// Keeps the pool that the demo draws into alive.
struct DemoWithPool {
  DemoWithPool(const ReaderOptions& options, std::shared_ptr<Backend> pool_owner)
      : backend(std::move(pool_owner)),
        source(options, demo_seconds, backend ? backend->host_pool() : own_pool) {}

  std::shared_ptr<Backend> backend;
  FramePool own_pool;
  DemoSource source;
};

OpenedSource open_by_kind(const InputName& input, const ReaderOptions& options,
                          const std::shared_ptr<Backend>& backend, const Notify& notify,
                          const std::stop_token& stop) {
  switch (input.kind()) {
    case InputName::Kind::demo: {
      const auto demo = std::make_shared<DemoWithPool>(options, backend);
      return {std::shared_ptr<Source>(demo, &demo->source), demo->source.facts()};
    }
    case InputName::Kind::screen:
    case InputName::Kind::camera: {
      const auto camera = std::make_shared<CameraSource>(input, options, backend, notify);
      InputFacts facts = camera->open(stop);
      facts.is_live = true;
      return {camera, facts, camera->side_tracks(), [camera] { return camera->status().damage; },
              [camera] { return camera->status().stale_frames; }};
    }
    case InputName::Kind::file:
    case InputName::Kind::standard_input:
    case InputName::Kind::url: break;
  }
  if (input.sequence()) {
    const auto sequence = std::make_shared<SequenceSource>(input, options, backend, notify, stop);
    return {sequence, sequence->facts(), sequence->side_tracks(), [sequence] { return sequence->damage(); }};
  }
  auto first = input.keeping_secrets(
      [&] { return std::make_unique<MediaReader>(input, options, backend, notify, stop); });
  OpenedSource opened{.facts = first->facts(), .side_tracks = first->side_tracks()};
  if (opened.facts.delivery == Delivery::on_demand) {
    const std::shared_ptr<MediaReader> reader = std::move(first);
    opened.source = reader;
    opened.damage = [reader] { return reader->damage(); };
  } else {
    const auto stream = std::make_shared<StreamSource>(std::move(first), input, options, backend, notify);
    opened.source = stream;
    opened.damage = [stream] { return stream->status().damage; };
    opened.dropped = [stream] { return stream->status().dropped; };
    opened.trouble = [stream] { return stream->status().trouble; };
  }
  return opened;
}

}  // namespace

OpenedSource open_source(const InputName& input, const ReaderOptions& options,
                         const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop) {
  OpenedSource opened = open_by_kind(input, options, backend, notify, stop);
  opened.facts.slates[0].name = input.short_name();
  opened.facts.slates[0].rate = opened.facts.frame_rate;
  return opened;
}

}  // namespace reelay
