#include "studio.hpp"

#include <cmath>
#include <numbers>

namespace hop8::testing {

void Studio::compose(int sfx, const std::vector<audio::Note>& notes, SfxSettings settings) {
  const int start = 0x3200 + 68 * sfx;
  for (size_t index = 0; index < 32; ++index) {
    machine_->memory.poke2(start + 2 * index, index < notes.size() ? notes[index].pack() : 0);
  }
  byte(start + 64) = settings.filters;
  byte(start + 65) = settings.speed;
  byte(start + 66) = settings.loop_start;
  byte(start + 67) = settings.loop_end;
}

void Studio::drone(int sfx, audio::Note note, SfxSettings settings) {
  compose(sfx, std::vector<audio::Note>(32, note), settings);
}

void Studio::arrange(int pattern, std::array<int, 4> channels) {
  for (int channel = 0; channel < 4; ++channel) byte(0x3100 + 4 * pattern + channel) = channels[channel];
}

Samples Studio::record(int sample_count) {
  Samples samples(sample_count, 1);
  advance_sound(*machine_, sample_count, samples.data());
  return samples;
}

Samples Studio::perform(int tick_count) {
  play_sfx(*machine_, 8, 0);
  return record(tick_count * kTick);
}

Clip ticks(const Samples& samples, int first, int count) {
  return Clip(samples).subspan(first * kTick, count * kTick);
}

double loudness(Clip clip) {
  double sum = 0;
  for (const double sample : clip) sum += sample * sample;
  return std::sqrt(sum / clip.size());
}

int peak(Clip clip) {
  int most = 0;
  for (const int sample : clip) most = std::max(most, std::abs(sample));
  return most;
}

int largest_jump(Clip clip) {
  int most = 0;
  for (size_t index = 1; index < clip.size(); ++index) {
    most = std::max(most, std::abs(clip[index] - clip[index - 1]));
  }
  return most;
}

double hertz(Clip clip) {
  std::vector<double> crossings;
  for (size_t index = 1; index < clip.size(); ++index) {
    const double before = clip[index - 1], after = clip[index];
    if (before < 0 && after >= 0) crossings.push_back(index - after / (after - before));
  }
  if (crossings.size() < 2) return 0;
  return 22050.0 * (crossings.size() - 1) / (crossings.back() - crossings.front());
}

double strength(Clip clip, double frequency) {
  constexpr double kTurn = 2 * std::numbers::pi;
  double real = 0, imaginary = 0;
  for (size_t index = 0; index < clip.size(); ++index) {
    const double windowed = clip[index] * (1 - std::cos(kTurn * index / clip.size()));
    real += windowed * std::cos(kTurn * frequency * index / 22050);
    imaginary += windowed * std::sin(kTurn * frequency * index / 22050);
  }
  return 2 * std::hypot(real, imaginary) / clip.size();
}

double brightness(Clip clip) {
  double sum = 0;
  for (size_t index = 1; index < clip.size(); ++index) sum += std::pow(clip[index] - clip[index - 1], 2);
  return std::sqrt(sum / (clip.size() - 1)) / loudness(clip);
}

}  // namespace hop8::testing
