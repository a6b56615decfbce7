// Stands in for NVIDIA's driver (libcuda.so.1 and libnvidia-encode.so.1), so that tests can drive FFmpeg's
// real NVENC encoders. It has two GPUs, holds frames back for B-frames as the interface describes, and gives
// packets without pictures. It tells what it is asked for on standard output. What it can do is assumed, not
// read from a card: 4096 pixels a side, and 10 bits for HEVC only.

#include <ffnvcodec/nvEncodeAPI.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <deque>
#include <list>
#include <string_view>
#include <vector>

namespace {

using namespace std::string_view_literals;

constexpr std::array gpus{0, 1};
constexpr int b_frames = 3;
// Those of a 64x48 picture in the baseline profile.
constexpr std::string_view parameter_sets = "\0\0\0\1\x67\x42\x00\x0a\xf8\x8e\x20\0\0\0\1\x68\xce\x38\x80"sv;
constexpr std::string_view key_slice = "\0\0\0\1\x65\x88\x84"sv;
constexpr std::string_view other_slice = "\0\0\0\1\x41\x9a\x24"sv;

struct Picture {
  std::uint64_t time;
  NV_ENC_PIC_TYPE type;
};

struct Session {
  int gpu = 0;
  std::uint32_t pitch = 0;
  std::size_t group = 1;  ///< Frames from one that is no B-frame to the next.
  bool has_begun = false;
  std::vector<Picture> held;
  std::deque<Picture> coded;
  std::list<std::vector<std::uint8_t>> buffers;
};

Session& session_of(void* encoder) { return *static_cast<Session*>(encoder); }
bool is_hevc(const GUID& codec) { return std::memcmp(&codec, &NV_ENC_CODEC_HEVC_GUID, sizeof codec) == 0; }

/// The last one is coded first, and the others refer to it.
void code_held(Session& session) {
  if (session.held.empty()) return;
  session.held.back().type = session.has_begun ? NV_ENC_PIC_TYPE_P : NV_ENC_PIC_TYPE_IDR;
  std::rotate(session.held.begin(), session.held.end() - 1, session.held.end());
  // The middle B-frame is a reference too.
  if (session.held.size() == b_frames + 1) std::swap(session.held[1], session.held[2]);
  session.coded.insert(session.coded.end(), session.held.begin(), session.held.end());
  session.held.clear();
  session.has_begun = true;
}

template <class... Arguments>
NVENCSTATUS do_nothing(Arguments... /*arguments*/) {
  return NV_ENC_SUCCESS;
}

void add_setup(NV_ENCODE_API_FUNCTION_LIST& api) {
  api.nvEncOpenEncodeSessionEx = [](NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS* request, void** encoder) {
    *encoder = new Session{.gpu = *static_cast<const int*>(request->device)};
    return NV_ENC_SUCCESS;
  };
  api.nvEncDestroyEncoder = [](void* encoder) {
    delete &session_of(encoder);
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetEncodeGUIDCount = [](void* /*encoder*/, std::uint32_t* count) {
    *count = 2;
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetEncodeGUIDs = [](void* /*encoder*/, GUID* codecs, std::uint32_t /*room*/,
                               std::uint32_t* count) {
    codecs[0] = NV_ENC_CODEC_H264_GUID;
    codecs[1] = NV_ENC_CODEC_HEVC_GUID;
    *count = 2;
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetEncodeCaps = [](void* /*encoder*/, GUID codec, NV_ENC_CAPS_PARAM* question, int* answer) {
    const NV_ENC_CAPS asked = question->capsToQuery;
    *answer = asked == NV_ENC_CAPS_WIDTH_MAX || asked == NV_ENC_CAPS_HEIGHT_MAX ? 4096
              : asked == NV_ENC_CAPS_SUPPORT_10BIT_ENCODE ? static_cast<int>(is_hevc(codec))
                                                          : b_frames;
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetEncodePresetConfigEx = [](void* /*encoder*/, GUID /*codec*/, GUID /*preset*/,
                                        NV_ENC_TUNING_INFO /*tuning*/, NV_ENC_PRESET_CONFIG* preset) {
    preset->presetCfg.frameIntervalP = b_frames + 1;
    preset->presetCfg.gopLength = 250;
    return NV_ENC_SUCCESS;
  };
  api.nvEncInitializeEncoder = [](void* encoder, NV_ENC_INITIALIZE_PARAMS* settings) {
    const NV_ENC_CONFIG& config = *settings->encodeConfig;
    session_of(encoder).group = std::max(config.frameIntervalP, 1);
    std::printf("gpu=%d quality=%d average=%u\n", session_of(encoder).gpu, config.rcParams.targetQuality,
                config.rcParams.averageBitRate);
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetSequenceParams = [](void* /*encoder*/, NV_ENC_SEQUENCE_PARAM_PAYLOAD* payload) {
    *payload->outSPSPPSPayloadSize =
        parameter_sets.copy(static_cast<char*>(payload->spsppsBuffer), payload->inBufferSize);
    return NV_ENC_SUCCESS;
  };
  api.nvEncGetLastErrorString = [](void* /*encoder*/) { return ""; };
  api.nvEncSetIOCudaStreams = do_nothing;
}

void add_coding(NV_ENCODE_API_FUNCTION_LIST& api) {
  api.nvEncCreateInputBuffer = [](void* encoder, NV_ENC_CREATE_INPUT_BUFFER* request) {
    Session& session = session_of(encoder);
    session.pitch = 2 * request->width;
    request->inputBuffer =
        session.buffers.emplace_back(std::size_t{3} * session.pitch * request->height).data();
    return NV_ENC_SUCCESS;
  };
  api.nvEncLockInputBuffer = [](void* encoder, NV_ENC_LOCK_INPUT_BUFFER* lock) {
    lock->bufferDataPtr = lock->inputBuffer;
    lock->pitch = session_of(encoder).pitch;
    return NV_ENC_SUCCESS;
  };
  api.nvEncCreateBitstreamBuffer = [](void* encoder, NV_ENC_CREATE_BITSTREAM_BUFFER* request) {
    request->bitstreamBuffer = encoder;
    return NV_ENC_SUCCESS;
  };
  api.nvEncEncodePicture = [](void* encoder, NV_ENC_PIC_PARAMS* picture) {
    Session& session = session_of(encoder);
    if ((picture->encodePicFlags & NV_ENC_PIC_FLAG_EOS) == 0) {
      session.held.push_back({picture->inputTimeStamp, NV_ENC_PIC_TYPE_B});
      if (session.has_begun && session.held.size() < session.group) return NV_ENC_ERR_NEED_MORE_INPUT;
    }
    code_held(session);
    return NV_ENC_SUCCESS;
  };
  api.nvEncLockBitstream = [](void* encoder, NV_ENC_LOCK_BITSTREAM* lock) {
    std::deque<Picture>& coded = session_of(encoder).coded;
    if (coded.empty()) return NV_ENC_ERR_INVALID_CALL;
    const std::string_view slice = coded.front().type == NV_ENC_PIC_TYPE_IDR ? key_slice : other_slice;
    lock->outputTimeStamp = coded.front().time;
    lock->pictureType = coded.front().type;
    lock->bitstreamBufferPtr = const_cast<char*>(slice.data());
    lock->bitstreamSizeInBytes = slice.size();
    coded.pop_front();
    return NV_ENC_SUCCESS;
  };
  api.nvEncUnlockInputBuffer = do_nothing;
  api.nvEncUnlockBitstream = do_nothing;
  api.nvEncDestroyInputBuffer = do_nothing;
  api.nvEncDestroyBitstreamBuffer = do_nothing;
}

}  // namespace

extern "C" {

NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(std::uint32_t* version) {
  *version = UINT16_MAX;
  return NV_ENC_SUCCESS;
}

NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST* functionList) {
  add_setup(*functionList);
  add_coding(*functionList);
  return NV_ENC_SUCCESS;
}

int cuDeviceGetCount(int* count) {
  *count = gpus.size();
  return 0;
}

int cuDeviceGet(int* device, int number) {
  *device = number;
  return 0;
}

int cuDeviceComputeCapability(int* major, int* minor, int /*device*/) {
  *major = 8;
  *minor = 9;
  return 0;
}

int cuCtxCreate_v2(const void** context, unsigned /*flags*/, int device) {
  *context = &gpus.at(device);
  return 0;
}

/// The build makes every other function that FFmpeg looks for another name of this one.
int succeed_idly() { return 0; }
}
