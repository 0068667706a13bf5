// Each drawing call by itself, without the cost of reaching it from Lua.
#include <benchmark/benchmark.h>

#include <memory>
#include <random>

#include "machine/display.hpp"
#include "machine/machine.hpp"
#include "machine/text/print.hpp"
#include "machine/video/shapes.hpp"
#include "machine/video/sprites.hpp"

namespace hop8 {
namespace {

// `draw` gets a number from 0 to 63 that changes with each call, to vary alignment and size.
template <typename Draw>
void drawing(benchmark::State& state, Draw draw) {
  const auto machine = std::make_unique<Machine>();
  std::mt19937 random(1);
  for (uint8_t& byte : machine->memory.bytes) byte = random();
  machine->memory.reset_registers();
  int turn = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(draw(*machine, turn = (turn + 37) & 63));
    benchmark::ClobberMemory();
  }
}

int print_line(Machine& machine, std::string_view text, int at) {
  PrintJob job = PrintJob::at(machine.memory, at / 2, at);
  return continue_print(machine, Font::built_in(), text, job);
}

#define DRAWING(name, call) \
  BENCHMARK_CAPTURE(drawing, name, [](Machine& machine, [[maybe_unused]] int n) { return call; })

DRAWING(cls, clear_screen(machine.memory, n));
DRAWING(pset, draw_pixel(machine.memory, n, n));
DRAWING(line_64, draw_line(machine.memory, 0, n, 63, 63 - n));
DRAWING(line_across, draw_line(machine.memory, n, n, 2 * n, n));
DRAWING(line_down_128, draw_line(machine.memory, n, 0, n, 127));
DRAWING(rectfill_4, draw_rectangle(machine.memory, n, n, n + 3, n + 3, ShapeFill::kInside));
DRAWING(rectfill_120, draw_rectangle(machine.memory, n / 8, 0, n / 8 + 119, 119, ShapeFill::kInside));
DRAWING(circfill_3, draw_circle(machine.memory, n, n, Fixed::from_int(3), ShapeFill::kInside));
DRAWING(circfill_40, draw_circle(machine.memory, n, 64, Fixed::from_int(40), ShapeFill::kInside));
DRAWING(circ_20, draw_circle(machine.memory, n, 64, Fixed::from_int(20), ShapeFill::kOutline));
DRAWING(circfill_largest, draw_circle(machine.memory, n, 0, Fixed::from_int(32767), ShapeFill::kInside));
DRAWING(ovalfill_60, draw_oval(machine.memory, n, 0, n + 60, 40, ShapeFill::kInside));
DRAWING(ovalfill_largest, draw_oval(machine.memory, -32768, -32768, 32767, 32767, ShapeFill::kInside));
DRAWING(spr, draw_sprite(machine.memory, {n, n, n}));
DRAWING(spr_portable, draw_sprite(machine.memory, {n, n, n}, DrawPath::kPortable));
DRAWING(spr_screen, draw_sprite(machine.memory, {0, n & 1, 0, 128, 128}));
DRAWING(sspr_16_to_40, draw_stretched(machine.memory, {n, 16, n, 40}, {0, 16, n, 40}));
DRAWING(sspr_column, draw_stretched(machine.memory, {n, 1, n, 1}, {0, 16, 0, 128}));
DRAWING(map_screen, draw_map(machine.memory, {n, 0, -(n & 7), 0, 17, 16}));
DRAWING(map_screen_portable, draw_map(machine.memory, {n, 0, -(n & 7), 0, 17, 16}, DrawPath::kPortable));
DRAWING(tline_across, draw_textured_line(machine.memory, {0, n, 127, n, {n << 16}, {}, {5000}, {3000}}));
DRAWING(tline_down, draw_textured_line(machine.memory, {n, 0, n, 127, {n << 16}, {}, {}, {3000}}));
DRAWING(print_20, print_line(machine, "twenty letters long!", n));
DRAWING(print_20_outlined, print_line(machine, "\006o1fftwenty letters long!", n));
DRAWING(display, display(machine.memory)[n]);

#undef DRAWING

}  // namespace
}  // namespace hop8
