// Usage: network_peer person|faces WIDTH HEIGHT cpu|cuda INPUT
// Runs one of the networks alone, on three planes of floats from the file INPUT. Prints its layers, its
// results and its microseconds per frame as JSON, for runtimes.py.

#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "filters/people/models.hpp"
#include "pipeline/bench/bench_runner.hpp"
#include "tests/support/lone_network.hpp"

namespace reelay {
namespace {

nlohmann::json layers_of(const Network& network) {
  nlohmann::json layers;
  for (const NetworkLayer& layer : network.layers) {
    layers.push_back({{"kind", layer.kind},
                      {"inputs", layer.inputs},
                      {"channels", layer.channels},
                      {"side", layer.side},
                      {"stride", layer.stride},
                      {"pads_sparingly", layer.pads_sparingly},
                      {"weights", layer.weights},
                      {"bias", layer.bias},
                      {"activation", layer.activation}});
  }
  return layers;
}

double median_us(BenchRunner& runner, Mode mode, int frames) {
  std::vector<double> times(9);
  for (double& time : times) time = runner.run(mode, frames).frame_us;
  return quantile(times, 0.5);
}

nlohmann::json measure(std::span<char*> arguments) {
  const auto network = load_model(arguments[1] == std::string_view("person") ? person_model() : face_model());
  const Size size{std::stoi(arguments[2]), std::stoi(arguments[3])};
  const bool on_gpu = arguments[4] == std::string_view("cuda");
  std::vector<float> planes(3 * size.area());
  std::ifstream file(arguments[5], std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(planes.data()), std::ssize(std::as_bytes(std::span(planes))));

  nlohmann::json report{{"layers", layers_of(*network)}};
  std::vector<std::string> outputs;
  for (const auto& [name, tensor] : network->outputs) {
    if (name.starts_with("kps")) continue;  // Reelay has no use for landmarks.
    outputs.push_back(name);
    report["outputs"].push_back({{"name", name}, {"tensor", tensor}});
  }
  const NetworkProgram program = compile_network(*network, size, outputs);
  const test::LoneNetwork lone(program, size);
  const auto backend = on_gpu ? make_cuda_backend(0) : make_cpu_backend(1);
  report["kernels"] = program.steps.size();
  report["results"] = lone.run(*backend, planes);
  const std::array samples{lone.input_frame(planes)};
  for (const int lanes : on_gpu ? std::vector{1, 4} : std::vector{1}) {
    BenchRunner runner(backend, lone.plan(), samples, {.lanes = lanes, .on_device = true});
    for (const Mode mode : on_gpu ? std::vector{Mode::graph, Mode::stream} : std::vector{Mode::stream})
      report["us"][fmt::format("{} {}", to_string(mode), lanes)] = median_us(runner, mode, on_gpu ? 200 : 20);
  }
  return report;
}

}  // namespace
}  // namespace reelay

int main(int count, char** arguments) try {
  if (count != 6) throw std::invalid_argument("usage: network_peer person|faces WIDTH HEIGHT cpu|cuda INPUT");
  std::cout << reelay::measure({arguments, 6}) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
