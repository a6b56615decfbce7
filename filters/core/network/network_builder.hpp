#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "filters/core/network/network.hpp"

namespace reelay {

/// Low, because two bytes of an ONNX file can stand for a message that takes hundreds in memory.
inline constexpr std::size_t max_network_file_bytes = std::size_t{1} << 20;

/// Throws an input error with the cause alone, for the caller to say what the file was.
[[noreturn]] void refuse_network(const std::string& cause);
void check_network_file_size(std::size_t bytes);

/// Puts a network together for the readers, and refuses whatever `Network` does not promise.
class NetworkBuilder {
 public:
  /// Layers can share their weights in a file, so its size does not bound them.
  static constexpr std::size_t max_weights = std::size_t{1} << 20;

  NetworkBuilder(int input_channels, Size input_size);

  /// For a layer without weights, `channels` is filled in.
  TensorId add(NetworkLayer layer);
  /// Adds nothing for `Activation::none`.
  TensorId activate(TensorId tensor, Activation activation);
  /// Takes the two in either order.
  TensorId multiply(TensorId left, TensorId right);
  void name_output(std::string name, TensorId tensor);
  Network finish() &&;

  int channels_of(TensorId tensor) const { return network_.channels_of(tensor); }
  /// For an input of the file's size.
  Size size_of(TensorId tensor) const { return extents_[tensor].size; }

 private:
  struct Extent {
    Size size;
    int doublings = 0;     ///< From the input's size. Equal sizes alone would not stay so for other pictures.
    bool is_mean = false;  ///< A single pixel for any picture.
    bool operator==(const Extent&) const = default;
  };

  void check_inputs(const NetworkLayer& layer) const;
  void check_weights(const NetworkLayer& layer);
  Extent extent_after(const NetworkLayer& layer) const;

  Network network_;
  std::vector<Extent> extents_;
  std::size_t weights_ = 0;
};

}  // namespace reelay
