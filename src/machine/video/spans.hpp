// Filling runs of pixels 32 at a time, with the compiler's portable vector type.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "machine/video/canvas.hpp"

namespace hop8 {

using Chunk = uint16_t __attribute__((vector_size(16)));
constexpr int kChunkBytes = sizeof(Chunk);
constexpr int kChunkPixels = 2 * kChunkBytes;

inline Chunk load_chunk(const uint8_t* at) {
  Chunk chunk;
  std::memcpy(&chunk, at, sizeof chunk);
  return chunk;
}

inline void store_chunk(uint8_t* at, Chunk chunk) { std::memcpy(at, &chunk, sizeof chunk); }

inline void blend_chunk(uint8_t* at, Chunk colours, Chunk writes) {
  const Chunk old = load_chunk(at);
  store_chunk(at, old ^ ((old ^ colours) & writes));
}

// A screen row in which the pixels from x on are 15 and the others 0. x is from 0 to 128.
inline const uint8_t* pixels_from(int x) {
  static constexpr auto kEdges = [] {
    std::array<std::array<uint8_t, 2 * kRowBytes>, 2> edges{};
    for (int at = kRowBytes; at < 2 * kRowBytes; ++at) edges[0][at] = edges[1][at] = 0xff;
    edges[1][kRowBytes] = 0xf0;
    return edges;
  }();
  return &kEdges[x & 1][kRowBytes - (x >> 1)];
}

// The pixels from `left` up to `right`, in the chunk that starts at `byte` of a row.
inline Chunk span_mask(int left, int right, int byte) {
  return load_chunk(pixels_from(left) + byte) & ~load_chunk(pixels_from(right) + byte);
}

// Row y of an Ink's tile, repeated.
inline Chunk ink_row(uint64_t tile, int y) { return Chunk{} + static_cast<uint16_t>(tile >> (y & 3) * 16); }

// Both edges are from 0 to 128. It covers the whole row, since a branch on the length costs more.
inline void fill_span(const Canvas& canvas, const Ink& ink, int left, int right, int y) {
  const Chunk colours = ink_row(ink.colours, y), writes = ink_row(ink.writes, y);
  uint8_t* row = canvas.row(y);
#pragma GCC unroll 4
  for (int byte = 0; byte < kRowBytes; byte += kChunkBytes) {
    blend_chunk(row + byte, colours, writes & span_mask(left, right, byte));
  }
}

// Clips `area`, which is in screen coordinates, and returns how many pixels it covered.
int fill_area(const Canvas& canvas, const Ink& ink, PixelArea area);
// Fills all of the clip but `area`.
int fill_around(const Canvas& canvas, const Ink& ink, PixelArea area);

}  // namespace hop8
