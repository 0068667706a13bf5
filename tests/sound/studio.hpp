// A machine to compose on, and instruments to measure what it plays.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "machine/sound/score.hpp"
#include "machine/sound/sound.hpp"

namespace hop8::testing {

using Samples = std::vector<int16_t>;
using Clip = std::span<const int16_t>;

constexpr int kTick = 183;
constexpr int kConcertA = 33;
constexpr int kNoiz = 2, kBuzz = 4, kDetune = 8, kReverb = 24, kDampen = 72;
constexpr int kOff = 0x40, kFlag = 0x80;

struct SfxSettings {
  int speed = 16, loop_start = 0, loop_end = 0, filters = 0;
};

class Studio {
 public:
  Machine& machine() { return *machine_; }
  uint8_t& byte(int at) { return machine_->memory.bytes[at]; }

  void compose(int sfx, const std::vector<audio::Note>& notes, SfxSettings settings = {});
  // All 32 notes alike.
  void drone(int sfx, audio::Note note, SfxSettings settings = {});
  void arrange(int pattern, std::array<int, 4> channels);

  Samples record(int sample_count);
  // Plays sfx 8 for that long.
  Samples perform(int tick_count);
  void wait_ticks(int count) { advance_sound(*machine_, count * kTick, nullptr); }

  int sfx_on(int channel) const { return playing_sfx(*machine_, channel); }
  int note_on(int channel) const { return playing_note(*machine_, channel); }
  const audio::Music& music() const { return machine_->sound.sequencer.music; }

 private:
  std::unique_ptr<Machine> machine_ = std::make_unique<Machine>();
};

Clip ticks(const Samples& samples, int first, int count);
double loudness(Clip clip);  // root mean square
int peak(Clip clip);
int largest_jump(Clip clip);
// From the upward zero crossings, so only for waves with one in a cycle.
double hertz(Clip clip);
// The amplitude of the sine wave of that frequency in the clip.
double strength(Clip clip, double frequency);
// How far one sample is from the next, against the loudness: near 0 when dull, 1.41 for white noise.
double brightness(Clip clip);

}  // namespace hop8::testing
