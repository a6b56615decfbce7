#pragma once

#include "pipeline/media/mux/container_kind.hpp"

#include "pipeline/media/write/writer.hpp"

namespace reelay {

/// How an offer is to be encoded.
struct OutputPlan {
  const AVCodec* encoder = nullptr;  ///< Null for y4m, which Reelay writes itself.
  AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
  OutputFacts facts;
};

/// Keeps as much of the offer as the encoder and the container can, and tells `notify` of the rest.
OutputPlan plan_output(const ContainerKind& container, const EncoderOptions& options,
                       const ChainOutput& offer, const Notify& notify);

/// Whether the encoder codes the two fields of such a picture apart.
bool codes_fields(const AVCodec& encoder, const FrameFormat& format);

}  // namespace reelay
