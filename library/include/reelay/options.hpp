#pragma once

// What all parts of the library share. It needs C++17, and no CUDA, FFmpeg or OpenCV headers.
//
// Errors: every failure is a `reelay::Error`, whose message names the cause; only what a caller's own
// function throws passes as it is. After a `Fault::usage` nothing has changed. After any other failure a
// filter has lost the frames that were not finished, and can be used again. Nothing is printed.
//
// A chain is text such as "resize=1280x720,blur=1.5", or a preset's name or file.

#include "reelay/error.hpp"

/// What `cudaStream_t` points to.
struct CUstream_st;

#pragma GCC visibility push(default)
namespace reelay {
inline namespace v1 {

/// `automatic` takes the GPU where one works. `cuda` never falls back: it throws.
enum class RunOn { automatic, cuda, cpu };

struct Options {
  RunOn run_on = RunOn::automatic;
  int device = 0;   ///< Which GPU. Calls make it the calling thread's current CUDA device.
  int threads = 0;  ///< The most CPU threads to use; 0 is one per core.
  int lanes = 4;    ///< Frames in flight on a GPU, 1 to 16.
  Notify notify;    ///< Hears which processor was taken and why, and what was assumed or dropped.
};

}  // namespace v1
}  // namespace reelay
#pragma GCC visibility pop
