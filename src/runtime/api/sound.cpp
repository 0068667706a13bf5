#include "machine/sound/sound.hpp"

#include "runtime/api.hpp"
#include "runtime/call.hpp"

namespace hop8 {
namespace {

constexpr int kSoundCallCycles = 32;

int api_sfx(Call call) {
  call.charge(kSoundCallCycles);
  const int channel = call.has(2) ? call.integer(2) : -1;
  return call.push_integer(
      play_sfx(call.machine(), call.integer(1), channel, call.integer(3), call.integer(4)));
}

int api_music(Call call) {
  call.charge(kSoundCallCycles);
  play_music(call.machine(), call.integer(1), call.integer(2), call.integer(3));
  return 0;
}

constexpr ApiFunction kSoundFunctions[] = {
    {"sfx", "n, [channel], [offset], [length]",
     "Plays `length` notes of sfx `n` from note `offset`, on a free channel unless one is named, and returns "
     "the channel. An `n` of -1 stops a channel and -2 ends its loop; a channel of -2 stops sfx `n`.",
     bind<api_sfx>},
    {"music", "pattern, [fade_ms], [channel_mask]",
     "Plays music from a pattern, or stops it with -1. sfx does not choose the channels in the mask by "
     "itself.",
     bind<api_music>},
};

}  // namespace

ApiSubject sound_api() { return {"Sound", kSoundFunctions}; }

}  // namespace hop8
