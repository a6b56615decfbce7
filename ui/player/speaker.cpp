#include "ui/player/speaker.hpp"

#include <SDL.h>

namespace reelay::ui {

Speaker::Speaker(std::shared_ptr<SoundQueue> queue) : queue_(std::move(queue)) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint("SDL_AUDIO_DEVICE_APP_NAME", "Reelay");
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) throw Error(Fault::runtime, SDL_GetError());

  SDL_AudioSpec spec{};
  spec.freq = SoundQueue::rate;
  spec.format = AUDIO_F32SYS;
  spec.channels = SoundQueue::channels;
  spec.samples = 1024;
  spec.userdata = this;
  spec.callback = [](void* userdata, Uint8* bytes, int count) {
    auto& self = *static_cast<Speaker*>(userdata);
    self.queue_->pull({reinterpret_cast<float*>(bytes), count / sizeof(float)}, self.gain_);
  };
  device_ = SDL_OpenAudioDevice(nullptr, 0, &spec, nullptr, 0);
  if (device_ == 0) {
    const std::string cause = SDL_GetError();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    throw Error(Fault::runtime, cause);
  }
  // One buffer waits while another plays, and on average that one is half done.
  delay_seconds_ = 1.5 * spec.samples / spec.freq;
}

Speaker::~Speaker() {
  SDL_CloseAudioDevice(device_);
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void Speaker::play_from(double seconds) {
  queue_->cue(seconds + delay_seconds_);
  SDL_PauseAudioDevice(device_, 0);
  playing_ = true;
}

void Speaker::pause() {
  SDL_PauseAudioDevice(device_, 1);
  playing_ = false;
}

double Speaker::heard() const { return queue_->playhead() - delay_seconds_; }

}  // namespace reelay::ui
