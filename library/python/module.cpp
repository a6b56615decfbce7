// reelay._core: the library's classes as they are, with the GIL released. reelay/*.py give them their
// manners.

#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <mutex>

#include "download/get_model.hpp"
#include "library/calls.hpp"
#include "library/image_frames.hpp"
#include "library/python/arrays.hpp"
#include "library/python/unlocked.hpp"
#include "library/requests.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/media/request/names.hpp"
#include "reelay/video.hpp"

namespace reelay::python {
namespace {

namespace nb = nanobind;

/// Names and chains need not be UTF-8.
std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<std::string> texts_of(const std::vector<nb::bytes>& all) {
  std::vector<std::string> texts;
  for (const nb::bytes& bytes : all) texts.push_back(text_of(bytes));
  return texts;
}

using EncodedOptions = std::vector<std::pair<nb::bytes, nb::bytes>>;

NamedOptions options_of(const EncodedOptions& all) {
  NamedOptions options;
  for (const auto& [name, value] : all) options.emplace_back(text_of(name), text_of(value));
  return options;
}

nb::bytes anchored_name(const nb::bytes& input) {
  const std::string name = guarded([&] { return anchored(text_of(input)); });
  return nb::bytes(name.data(), name.size());
}

/// Keeps what any thread says until Python asks, so that no thread of the library's needs the GIL.
class Notices {
 public:
  void add(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    // Of a camera that is watched for days, only the first are of use.
    if (lines_.size() < 100) lines_.push_back(line);
  }

  std::vector<std::string> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(lines_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> lines_;
};

struct Request {
  VideoOptions options;
  std::shared_ptr<Notices> notices = std::make_shared<Notices>();
};

/// A negative `gpu` is the CPU.
Request request_for(int gpu, int threads, std::optional<Element> element, int channels,
                    std::vector<float> mean, std::vector<float> deviation) {
  Request request;
  VideoOptions& options = request.options;
  options.run_on = gpu < 0 ? RunOn::cpu : RunOn::cuda;
  options.device = std::max(gpu, 0);
  options.threads = threads;
  options.notify = [notices = request.notices](const std::string& line) { notices->add(line); };
  options.element = element;
  options.channels = channels;
  options.mean = std::move(mean);
  options.deviation = std::move(deviation);
  options.keep_waiting = keep_waiting;
  return request;
}

/// A forked process has none of its threads and no GPU, so there it is never destroyed.
template <class Object>
class OfOneProcess {
 public:
  explicit OfOneProcess(std::unique_ptr<Object> object) : object_(std::move(object)) {}
  OfOneProcess(OfOneProcess&&) noexcept = default;

  ~OfOneProcess() {
    if (process_ != getpid()) std::ignore = object_.release();
  }

  Object* operator->() const { return object_.get(); }

 private:
  std::unique_ptr<Object> object_;
  pid_t process_ = getpid();
};

using OwnFilter = OfOneProcess<ImageFilter>;
using OwnVideo = OfOneProcess<Video>;

/// A few pictures at a time, so that Ctrl-C is heard.
void apply_filter(OwnFilter& filter, const View& input, const View& output) {
  if (overlap(input.image, output.image)) throw Error(Fault::usage, "the input and the output overlap");
  constexpr int part = 16;
  for (int first = 0; first < input.image.shape.count; first += part) {
    Image from = picture_of(input.image, first);
    Image to = picture_of(output.image, first);
    from.shape.count = to.shape.count = std::min(part, input.image.shape.count - first);
    if (first > 0 && !keep_waiting()) return;
    filter->apply(from, to);
  }
}

void bind_filter(nb::module_& module) {
  nb::class_<OwnFilter>(module, "Filter")
      .def("__init__",
           [](OwnFilter* self, const nb::bytes& chain, const Request& request) {
             const std::string text = text_of(chain);
             const Unlocked unlocked;
             new (self) OwnFilter(std::make_unique<ImageFilter>(text, request.options));
           })
      .def(
          "output_shape", [](OwnFilter& self, ImageShape input) { return self->output_shape(input); },
          WithoutGil())
      .def("apply", apply_filter, WithoutGil())
      .def(
          "enqueue",
          [](OwnFilter& self, const View& input, const View& output, std::uintptr_t stream) {
            self->enqueue(input.image, output.image, reinterpret_cast<CUstream_st*>(stream));
          },
          WithoutGil())
      .def("was_captured", [](OwnFilter& self) { return self->was_captured(); });
}

void open_video(OwnVideo* self, const std::vector<nb::bytes>& inputs, const nb::bytes& chain,
                const Request& request, const EncodedOptions& reading, bool verify) {
  const std::vector<std::string> names = texts_of(inputs);
  const std::string text = text_of(chain);
  VideoOptions options = request.options;
  options.reading = options_of(reading);
  options.verify = verify;
  const Unlocked unlocked;
  new (self) OwnVideo(std::make_unique<Video>(names, text, options));
}

void bind_video(nb::module_& module) {
  nb::class_<OwnVideo>(module, "Video")
      .def("__init__", open_video)
      .def("shape", [](OwnVideo& self) { return self->shape(); })
      .def("rate", [](OwnVideo& self) { return self->rate(); })
      .def("damage", [](OwnVideo& self) { return self->damage(); })
      .def("is_numbered", [](OwnVideo& self) { return self->is_numbered(); })
      .def(
          "next", [](OwnVideo& self, const View& frame) { return self->next(frame.image); }, WithoutGil())
      .def(
          "rewind", [](OwnVideo& self) { self->rewind(); }, WithoutGil())
      .def(
          "size", [](OwnVideo& self) { return self->size(); }, WithoutGil())
      .def(
          "times", [](OwnVideo& self) { return self->times(); }, WithoutGil())
      .def(
          "end_time", [](OwnVideo& self) { return self->end_time(); }, WithoutGil())
      .def(
          "number_at", [](OwnVideo& self, double seconds) { return self->number_at(seconds); }, WithoutGil())
      .def(
          "read",
          [](OwnVideo& self, const std::vector<std::int64_t>& numbers, const View& frames) {
            self->read(numbers, frames.image);
          },
          WithoutGil());
}

/// Gives the frames and the damage.
std::pair<std::int64_t, std::string> convert_inputs(
    const std::vector<nb::bytes>& inputs, const nb::bytes& output, const nb::bytes& chain,
    const Request& request, const EncodedOptions& more,
    const std::optional<std::function<void(std::int64_t, std::optional<double>)>>& progress) {
  const std::vector<std::string> names = texts_of(inputs);
  const std::string output_name = text_of(output);
  const std::string text = text_of(chain);
  const NamedOptions named = options_of(more);
  const Unlocked unlocked;
  FileOptions options{static_cast<const Options&>(request.options)};
  if (progress)
    options.progress = [&](const FileProgress& now) { return (*progress)(now.frames, now.fraction), true; };
  const FileResult result = convert_file(names, output_name, text, options, named, keep_waiting);
  return {result.frames, result.damage};
}

/// Gives their folder.
std::string get_models() {
  return guarded([] {
    for (const ModelFile& model : model_files()) {
      if (state_of(model) == ModelState::ready) continue;
      stoppable(callers_own(KeepWaiting(keep_waiting)),
                [&](const std::stop_token& stop) { get_model(model, [](double) {}, stop); });
    }
    return models_folder().string();
  });
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised =
        nb::module_::import_("reelay._errors")
            .attr("error_for")(static_cast<int>(error.fault()), nb::bytes(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace
}  // namespace reelay::python

NB_MODULE(_core, module) {
  using namespace reelay::python;  // NOLINT(google-build-using-namespace)
  // Filters that a graph has captured are meant to last until the end.
  nb::set_leak_warnings(false);
  Py_AtExit(end_calls);
  nb::register_exception_translator(raise_in_python);
  module.attr("version") = REELAY_VERSION;
  module.def("cuda_version", reelay::cuda_runtime_version);
  module.def("label_of", [](const nb::bytes& name) { return reelay::InputName(text_of(name)).label(); });
  module.def("anchored", anchored_name);
  module.def("count_gpus", [] { return reelay::survey_gpus().gpus.size(); }, WithoutGil());

  bind_arrays(module);
  nb::class_<Request>(module, "Request").def("take_notices", [](Request& self) {
    return self.notices->take();
  });
  module.def("request_for", request_for, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  bind_filter(module);
  bind_video(module);
  module.def("convert", convert_inputs, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("get_models", get_models, WithoutGil());
}
