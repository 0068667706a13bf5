// The sound device: four channels of sfx and music, and a stream of PCM. Mono, 16 bits, 22,050 Hz.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "machine/machine.hpp"

namespace hop8 {

// Lets `sample_count` samples of time pass, and renders them unless `out` is null. How the time is
// cut into calls makes no difference.
void advance_sound(Machine& machine, int sample_count, int16_t* out);
// The same while the pause menu is open: sound waits, unless the cart has asked otherwise.
void advance_sound_in_menu(Machine& machine, int sample_count, int16_t* out);
// Stops everything without a click, as when a cart starts.
void silence_sound(Machine& machine);

// sfx() and music(), with their negative commands. Gives the channel chosen, or -1.
int play_sfx(Machine& machine, int sfx, int channel = -1, int first_note = 0, int note_count = 0);
void play_music(Machine& machine, int pattern, int fade_milliseconds = 0, int reserved_channels = 0);

// The sfx and the note that a channel plays, or -1.
int playing_sfx(const Machine& machine, int channel);
int playing_note(const Machine& machine, int channel);

// Queues unsigned 8-bit samples at a quarter of the sample rate. Gives how many fitted.
int queue_pcm(Machine& machine, std::span<const uint8_t> bytes);
int queued_pcm_bytes(const Machine& machine);

struct TextSound {
  size_t length = 0;  // characters used, with the space that ends the sound
  // A command took the end of the string as its parameter, so print adds no newline.
  bool swallowed_end = false;
};

// Plays the sound that print's "\a" spells; `text` is all that follows that code.
TextSound play_text_sound(Machine& machine, std::string_view text);

}  // namespace hop8
