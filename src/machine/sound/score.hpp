// Sfx and music patterns as they lie in memory. They are read afresh each time, since carts edit them
// as they play.
#pragma once

#include <algorithm>
#include <cstdint>

#include "machine/memory.hpp"

namespace hop8::audio {

constexpr int kSfxCount = 64, kSfxBytes = 68, kSfxNotes = 32, kPatternCount = 64;
constexpr int kInstrumentCount = 8;

enum Wave : uint8_t { kTriangle, kTiltedSaw, kSaw, kSquare, kPulse, kOrgan, kNoise, kPhaser };

enum Effect : uint8_t {
  kNoEffect,
  kSlide,
  kVibrato,
  kDrop,
  kFadeIn,
  kFadeOut,
  kFastArpeggio,
  kSlowArpeggio,
};

struct Note {
  int pitch = 0, wave = 0, volume = 0, effect = 0;
  bool custom = false;  // `wave` names one of the first eight sfx

  static Note unpack(int bits) {
    return {bits & 63, bits >> 6 & 7, bits >> 9 & 7, bits >> 12 & 7, (bits & 0x8000) != 0};
  }
  int pack() const { return pitch | wave << 6 | volume << 9 | effect << 12 | (custom ? 0x8000 : 0); }
};

class Sfx {
 public:
  enum Field : uint8_t { kFilters = 64, kSpeed, kLoopStart, kLoopEnd };

  static int address_of(int index) { return address::kSfx + index * kSfxBytes; }

  Sfx(const Memory& memory, int index) : bytes_(&memory.bytes[address_of(index)]), index_(index) {}

  // A loop or a length may reach past the last note, into silence.
  Note note(int index) const {
    if (index < 0 || index >= kSfxNotes) return {};
    return Note::unpack(bytes_[2 * index] | bytes_[2 * index + 1] << 8);
  }
  int speed() const { return std::max<int>(bytes_[kSpeed], 1); }
  int loop_start() const { return is_sampled() ? 0 : bytes_[kLoopStart]; }
  int loop_end() const { return bytes_[kLoopEnd]; }
  bool loops() const { return loop_start() < loop_end(); }
  int length() const { return loop_end() == 0 && loop_start() > 0 ? loop_start() : kSfxNotes; }

  bool noiz() const { return (bytes_[kFilters] & 2) != 0; }
  bool buzz() const { return (bytes_[kFilters] & 4) != 0; }
  int detune() const { return bytes_[kFilters] / 8 % 3; }
  int reverb() const { return bytes_[kFilters] / 24 % 3; }
  int dampen() const { return bytes_[kFilters] / 72 % 3; }

  // A waveform instrument: one cycle of 64 signed samples in place of the notes.
  bool is_sampled() const { return index_ < kInstrumentCount && (bytes_[kLoopStart] & 0x80) != 0; }
  bool is_bass() const { return (bytes_[kSpeed] & 1) == 0; }
  int sample(unsigned index) const { return static_cast<int8_t>(bytes_[index & 63]); }

 private:
  const uint8_t* bytes_;
  int index_;
};

class Pattern {
 public:
  Pattern(const Memory& memory, int index) : bytes_(&memory.bytes[address::kMusic + 4 * index]) {}

  // -1 if the channel is off.
  int sfx(int channel) const { return (bytes_[channel] & 0x40) != 0 ? -1 : bytes_[channel] & 63; }
  bool starts_loop() const { return (bytes_[0] & 0x80) != 0; }
  bool loops_back() const { return (bytes_[1] & 0x80) != 0; }
  bool stops() const { return (bytes_[2] & 0x80) != 0; }

 private:
  const uint8_t* bytes_;
};

// Four registers with two bits for each channel.
struct Switch {
  enum Register : uint16_t { kRate = 0x5f40, kReverb, kCrush, kDampen };

  bool low, high;

  static Switch read(const Memory& memory, Register where, int channel) {
    const int bits = memory.bytes[where] >> channel;
    return {(bits & 1) != 0, (bits & 0x10) != 0};
  }
  // As a filter's strength.
  int level() const { return low ? 2 : high ? 1 : 0; }
};

}  // namespace hop8::audio
