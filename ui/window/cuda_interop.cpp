#include "ui/window/cuda_interop.hpp"

#include "base/error.hpp"

#if REELAY_HAS_INTEROP

// clang-format off: CUDA's header includes GL/gl.h, which must find the core profile declared.
#include "ui/window/opengl.hpp"
#include <cuda_gl_interop.h>
// clang-format on

#include <fmt/core.h>

namespace reelay::ui {
namespace {

void check_interop(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later call on this thread would report it.
  throw Error(Fault::runtime, fmt::format("{}: {}", call, cudaGetErrorString(status)));
}

}  // namespace

struct SharedTexture::Handles {
  Handles() = default;
  ~Handles() {
    if (resource != nullptr) cudaGraphicsUnregisterResource(resource);
    if (stream != nullptr) cudaStreamDestroy(stream);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  cudaStream_t stream = nullptr;
  cudaGraphicsResource_t resource = nullptr;
};

SharedTexture::SharedTexture(unsigned gl_texture, int cuda_device) : handles_(std::make_unique<Handles>()) {
  check_interop(cudaSetDevice(cuda_device), "cudaSetDevice");
  check_interop(cudaStreamCreateWithFlags(&handles_->stream, cudaStreamNonBlocking), "cudaStreamCreate");
  check_interop(cudaGraphicsGLRegisterImage(&handles_->resource, gl_texture, GL_TEXTURE_2D,
                                            cudaGraphicsRegisterFlagsWriteDiscard),
                "cudaGraphicsGLRegisterImage");
}

void SharedTexture::copy_from(const Frame& frame) {
  auto& [stream, resource] = *handles_;
  check_interop(cudaGraphicsMapResources(1, &resource, stream), "cudaGraphicsMapResources");
  cudaArray_t array = nullptr;
  cudaError_t copied = cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0);
  if (copied == cudaSuccess) {
    const PlaneExtent extent = plane_extent(frame.format, 0);
    copied = cudaMemcpy2DToArrayAsync(array, 0, 0, frame.view.data[0], frame.view.pitch[0], extent.row_bytes,
                                      extent.rows, cudaMemcpyDeviceToDevice, stream);
  }
  check_interop(cudaGraphicsUnmapResources(1, &resource, stream), "cudaGraphicsUnmapResources");
  check_interop(copied, "cudaMemcpy2DToArrayAsync");
  check_interop(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

#else

namespace reelay::ui {

struct SharedTexture::Handles {};

SharedTexture::SharedTexture(unsigned /*gl_texture*/, int /*cuda_device*/) {
  throw Error(Fault::runtime, "this build has no CUDA");
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): no object exists without CUDA.
void SharedTexture::copy_from(const Frame& /*frame*/) {}

#endif

SharedTexture::~SharedTexture() = default;

}  // namespace reelay::ui
