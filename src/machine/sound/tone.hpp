// From a note, its effect and its instrument to the tone of one tick.
#pragma once

#include "machine/memory.hpp"
#include "machine/sound/state.hpp"

namespace hop8::audio {

// Call once a tick, after the sequencer's step. It moves the voice's custom instrument on.
Tone next_tone(Voice& voice, const Sequencer& sequencer, const Memory& memory, int channel);

}  // namespace hop8::audio
