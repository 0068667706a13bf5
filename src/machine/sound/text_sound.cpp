// print's "\a": an sfx spelled as text, such as "\as4x5c1egc2".
#include <algorithm>
#include <array>

#include "machine/sound/score.hpp"
#include "machine/sound/sound.hpp"

namespace hop8 {
namespace audio {
namespace {

constexpr int kFirstSpareSfx = 60;

class TuneReader {
 public:
  explicit TuneReader(std::string_view text) : text_(text) {
    bytes_[Sfx::kSpeed] = 16;
    read_number();
    const size_t number_end = position_;
    read_attributes();
    while (!at_end() && text_[position_] != ' ') read_note_or_command(text_[position_++]);
    defines_sfx_ = number_ < 0 || position_ > number_end;
    if (number_ < 0 && position_ == 0) add_note(0);  // alone, it beeps
    accept(' ');
  }

  int number() const { return number_; }
  bool defines_sfx() const { return defines_sfx_; }
  const std::array<uint8_t, kSfxBytes>& bytes() const { return bytes_; }
  TextSound extent() const { return {position_, swallowed_end_}; }

 private:
  bool at_end() const { return position_ == text_.size() || text_[position_] == '\0'; }

  bool accept(char wanted) {
    if (at_end() || text_[position_] != wanted) return false;
    ++position_;
    return true;
  }

  // -1 if there is none.
  int digit() {
    if (at_end() || text_[position_] < '0' || text_[position_] > '9') return -1;
    return text_[position_++] - '0';
  }

  int parameter() {
    if (at_end()) {
      swallowed_end_ = true;
      return 0;
    }
    const int character = static_cast<uint8_t>(text_[position_++]);
    return std::max(character >= 'a' ? character - 'a' + 10 : character - '0', 0);
  }

  void read_number() {
    for (int next = digit(); next >= 0; next = digit()) {
      number_ = std::min(std::max(number_, 0) * 10 + next, kSfxCount - 1);
    }
  }

  void read_attributes() {
    for (;;) {
      if (accept('s')) {
        bytes_[Sfx::kSpeed] = parameter();
      } else if (accept('z')) {
        bytes_[Sfx::kFilters] = parameter() * 2;  // above the editor's own bit
      } else if (accept('l')) {
        bytes_[Sfx::kLoopStart] = parameter();
        bytes_[Sfx::kLoopEnd] = parameter();
      } else {
        return;
      }
    }
  }

  void read_note_or_command(char character) {
    constexpr std::array<int, 7> kKeys = {9, 11, 0, 2, 4, 5, 7};
    if (character >= 'a' && character <= 'g') {
      const int accidental = accept('#') ? 1 : accept('-') ? -1 : 0;
      if (const int octave = digit(); octave >= 0) octave_ = octave;
      add_note(kKeys[character - 'a'] + accidental);
    } else if (character == '.') {
      store({});
    } else if (character == 'i') {
      const int instrument = parameter();
      style_.wave = instrument & 7;
      style_.custom = (instrument & 8) != 0;
    } else if (character == 'v') {
      style_.volume = std::min(parameter(), 7);
    } else if (character == '<' || character == '>') {
      style_.volume = std::clamp(style_.volume + (character == '<' ? 1 : -1), 0, 7);
    } else if (character == 'x') {
      style_.effect = parameter() & 7;
    }
  }

  void add_note(int key) {
    style_.pitch = std::clamp(12 * octave_ + key, 0, 63);
    store(style_);
  }

  void store(const Note& note) {
    if (note_count_ == kSfxNotes) return;
    bytes_[2 * note_count_] = note.pack() & 255;
    bytes_[2 * note_count_ + 1] = note.pack() >> 8;
    ++note_count_;
  }

  std::string_view text_;
  size_t position_ = 0;
  bool swallowed_end_ = false, defines_sfx_ = false;
  int number_ = -1, octave_ = 2, note_count_ = 0;
  Note style_{0, kOrgan, 5};
  std::array<uint8_t, kSfxBytes> bytes_{};
};

int spare_sfx(const Machine& machine) {
  const auto& channels = machine.sound.sequencer.channels;
  for (int sfx = kSfxCount - 1; sfx > kFirstSpareSfx; --sfx) {
    const auto plays = [sfx](const Channel& channel) {
      return channel.effect.sfx == sfx || channel.music.sfx == sfx;
    };
    if (std::none_of(channels.begin(), channels.end(), plays)) return sfx;
  }
  return kFirstSpareSfx;
}

}  // namespace
}  // namespace audio

TextSound play_text_sound(Machine& machine, std::string_view text) {
  const audio::TuneReader tune(text);
  const int sfx = tune.number() >= 0 ? tune.number() : audio::spare_sfx(machine);
  if (tune.defines_sfx()) {
    std::copy(tune.bytes().begin(), tune.bytes().end(), &machine.memory.bytes[audio::Sfx::address_of(sfx)]);
  }
  play_sfx(machine, sfx);
  return tune.extent();
}

}  // namespace hop8
