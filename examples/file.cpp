// Converts a file, with progress. Ctrl-C cancels it.

#include <atomic>
#include <csignal>
#include <iostream>
#include <reelay/reelay.hpp>

namespace {

std::atomic<bool> interrupted;

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw reelay::Error(reelay::Fault::usage, "usage: example_file INPUT OUTPUT CHAIN");
  static_cast<void>(std::signal(SIGINT, [](int) { interrupted = true; }));

  reelay::FileOptions options;
  options.speed = "veryfast";
  options.progress = [](const reelay::FileProgress& progress) {
    std::cerr << progress.frames << " frames\r";
    return !interrupted;
  };
  const reelay::FileResult result = reelay::convert_file(argv[1], argv[2], argv[3], options);

  if (result.cancelled) throw reelay::Error(reelay::Fault::runtime, "cancelled");
  std::cout << "wrote " << result.frames << " frames\n";
  if (!result.damage.empty()) std::cout << "the input is damaged: " << result.damage << '\n';
} catch (const reelay::Error& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(error.fault());
}
