#include "pipeline/media/job/open_source.hpp"

#include "pipeline/media/camera/camera_source.hpp"
#include "pipeline/media/job/demo_source.hpp"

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

}  // namespace

OpenedSource open_source(const InputName& input, const ReaderOptions& options,
                         const std::shared_ptr<Backend>& backend, const Notify& notify,
                         const std::stop_token& stop) {
  switch (input.kind()) {
    case InputName::Kind::demo: {
      const auto demo = std::make_shared<DemoWithPool>(options, backend);
      return {std::shared_ptr<Source>(demo, &demo->source), demo->source.facts()};
    }
    case InputName::Kind::camera: {
      const auto camera = std::make_shared<CameraSource>(input.path(), options, backend, notify);
      InputFacts facts = camera->open(stop);
      facts.is_live = true;
      return {camera, facts, camera->side_tracks(), [camera] { return camera->status().damage; }};
    }
    case InputName::Kind::file:
    case InputName::Kind::standard_input:
    case InputName::Kind::url: break;
  }
  const auto reader = input.keeping_secrets(
      [&] { return std::make_shared<MediaReader>(input, options, backend, notify, stop); });
  return {reader, reader->facts(), reader->side_tracks(), [reader] { return reader->damage(); }};
}

OpenedSource inspect_input(const InputName& input, ReaderOptions options, const Notify& notify) {
  options.decoder = DecoderChoice::software;
  options.threads = 1;
  return open_source(input, options, nullptr, notify);
}

}  // namespace reelay
