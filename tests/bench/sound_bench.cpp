#include <benchmark/benchmark.h>

#include <array>
#include <memory>

#include "machine/sound/score.hpp"
#include "machine/sound/sound.hpp"

namespace hop8 {
namespace {

// One frame of four-channel music with every wave and effect. The argument says whether it is rendered.
void sound_frame(benchmark::State& state) {
  const auto machine = std::make_unique<Machine>();
  for (int channel = 0; channel < kSoundChannels; ++channel) {
    const int sfx = audio::Sfx::address_of(channel);
    for (int note = 0; note < audio::kSfxNotes; ++note) {
      machine->memory.poke2(sfx + 2 * note, audio::Note{12 + note, (note + channel) % 8, 5, note / 4}.pack());
    }
    machine->memory.poke(sfx + audio::Sfx::kSpeed, 12);
    machine->memory.poke(address::kMusic + channel, channel | (channel == 1 ? 0x80 : 0));
  }
  play_music(*machine, 0);
  std::array<int16_t, kSampleRate / 30> samples{};
  while (state.KeepRunning()) {
    advance_sound(*machine, samples.size(), state.range(0) != 0 ? samples.data() : nullptr);
    benchmark::DoNotOptimize(samples.data());
  }
}
BENCHMARK(sound_frame)->ArgName("rendered")->Arg(0)->Arg(1);

}  // namespace
}  // namespace hop8
