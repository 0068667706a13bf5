// The sound device. Without one, the game runs in silence.
#pragma once

#include <optional>

#include "runtime/host.hpp"
#include "window/sdl/library.hpp"
#include "window/sound_queue.hpp"

namespace hop8 {

class Speaker {
 public:
  explicit Speaker(const Sdl& sdl);
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  void play(std::span<const int16_t> samples, Volume volume);

 private:
  static void fill(void* speaker, Uint8* bytes, int count);

  const Sdl& sdl_;
  SDL_AudioDeviceID device_ = 0;
  std::optional<SoundQueue> queue_;
};

}  // namespace hop8
