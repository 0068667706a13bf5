// The fast drawing code against the slow model, on seeded random calls under random registers.
#include <algorithm>
#include <random>

#include "machine/video/draw_state.hpp"
#include "machine/video/spans.hpp"
#include "screen.hpp"
#include "slow_model.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

class RandomScene {
 public:
  RandomScene() {
    for (uint8_t& byte : base_.bytes) byte = one_in(4) ? 0 : between(0, 255);
    base_.reset_registers();
  }

  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int chances) { return between(1, chances) == 1; }
  int any_number() { return one_in(4) ? (one_in(2) ? 32767 : -32768) : between(-32768, 32767); }
  int coordinate() { return one_in(30) ? any_number() : between(-40, 170); }
  int size(int usual) { return one_in(30) ? any_number() : between(-2, one_in(3) ? 16 * usual : 2 * usual); }
  ShapeFill fill() {
    return one_in(8) ? ShapeFill::kOutside : one_in(2) ? ShapeFill::kInside : ShapeFill::kOutline;
  }

  const Memory& next_registers() {
    start_ = base_;
    const auto scramble = [this](int chances, int from, int count) {
      if (one_in(chances)) std::generate_n(&start_.bytes[from], count, [this] { return between(0, 255); });
    };
    scramble(1, address::kPen, 1);
    scramble(2, address::kDrawPalette, 16);
    scramble(3, address::kFillPattern, 3);
    scramble(5, address::kBitplanes, 1);
    scramble(8, address::kClip, 4);
    scramble(4, address::kFeatures, 1);
    scramble(2, address::kOutOfRange, 3);
    scramble(8, address::kMapPage, 2);
    if (one_in(3)) set_clip(start_, between(-9, 90), between(-9, 90), between(0, 120), between(0, 120));
    for (int axis = 0; axis < 2; ++axis) {
      if (one_in(2))
        start_.set_word(address::kCamera + 2 * axis, one_in(30) ? any_number() : between(-30, 30));
      if (one_in(6)) start_.bytes[address::kSheetPage + axis] = between(0, 7) * 0x20;
      if (one_in(3)) start_.bytes[address::kTextureWrap + axis] = 1 << between(0, 6);
      if (one_in(3)) start_.bytes[address::kTextureWrap + 2 + axis] = between(0, 40);
    }
    return start_;
  }

  // Keeps count of the calls that drew something, so that a test cannot pass on blank screens.
  template <typename Draw>
  void expect(Draw model) {
    wanted_ = start_;
    model(wanted_);
    drawn_ += std::memcmp(&wanted_.bytes[address::kScreen], &start_.bytes[address::kScreen], kPageBytes) != 0;
  }

  template <typename Draw>
  int check(Draw draw) {
    actual_ = start_;
    const int cycles = draw(actual_);
    const bool same = actual_.bytes == wanted_.bytes;
    REQUIRE(same);
    return cycles;
  }

  template <typename Draw>
  void check_both_paths(Draw draw) {
    const int fastest = check([&](Memory& memory) { return draw(memory, DrawPath::kFastest); });
    REQUIRE(fastest == check([&](Memory& memory) { return draw(memory, DrawPath::kPortable); }));
  }

  int drawn() const { return drawn_; }

 private:
  std::mt19937 random_{8};
  Memory base_, start_, wanted_, actual_;
  int drawn_ = 0;
};

template <typename Round>
void on_random_scenes(int rounds, Round round) {
  const auto scene = std::make_unique<RandomScene>();
  for (int number = 0; number < rounds; ++number) {
    CAPTURE(number);
    scene->next_registers();
    round(*scene);
  }
  CHECK(scene->drawn() > rounds / 10);
}

TEST_CASE("pixels and lines match the model") {
  on_random_scenes(1500, [](RandomScene& scene) {
    const int x0 = scene.coordinate(), y0 = scene.coordinate();
    const int x1 = scene.one_in(6) ? x0 : scene.coordinate(), y1 = scene.one_in(6) ? y0 : scene.coordinate();
    scene.expect([&](Memory& memory) { slow_model::line(memory, x0, y0, x1, y1); });
    scene.check([&](Memory& memory) { return draw_line(memory, x0, y0, x1, y1); });
    scene.expect([&](Memory& memory) { slow_model::pixel(memory, x0, y0); });
    scene.check([&](Memory& memory) { return draw_pixel(memory, x0, y0); });
  });
}

TEST_CASE("rectangles and ovals match the model") {
  on_random_scenes(800, [](RandomScene& scene) {
    const int x0 = scene.coordinate(), y0 = scene.coordinate();
    const int x1 = scene.one_in(3) ? x0 / 2 + scene.between(0, 9) : scene.coordinate();
    const int y1 = scene.one_in(3) ? y0 ^ scene.between(0, 7) : scene.coordinate();
    const ShapeFill fill = scene.fill();
    scene.expect([&](Memory& memory) { slow_model::rectangle(memory, x0, y0, x1, y1, fill); });
    scene.check([&](Memory& memory) { return draw_rectangle(memory, x0, y0, x1, y1, fill); });
    scene.expect([&](Memory& memory) { slow_model::oval(memory, x0, y0, x1, y1, fill); });
    scene.check([&](Memory& memory) { return draw_oval(memory, x0, y0, x1, y1, fill); });
  });
}

TEST_CASE("areas and spans match the model on every path") {
  on_random_scenes(1000, [](RandomScene& scene) {
    const int left = scene.between(0, 127), right = scene.between(left + 1, 128), top = scene.between(0, 119);
    const PixelArea area{left, top, right, top + scene.between(1, 9)};
    std::array<RowSpan, 9> spans;
    for (RowSpan& span : spans) {
      const auto edge = [&] { return static_cast<uint8_t>(scene.between(left, right)); };
      span = {edge(), edge(), edge(), edge()};
    }
    const auto whole_screen = [](Memory& memory) -> Memory& {
      memory.poke4(address::kCamera, 0);
      reset_clip(memory);
      return memory;
    };
    const auto model = [&](Memory& memory, bool only_spans) {
      for (int at = 0; at < area.size(); ++at) {
        const int x = left + at % area.width(), row = at / area.width();
        const RowSpan& span = spans[row];
        const bool in_span = x >= span.left && x < span.right && (x < span.gap_left || x >= span.gap_right);
        if (in_span || !only_spans) slow_model::pixel(memory, x, top + row);
      }
    };
    scene.expect([&](Memory& memory) { model(whole_screen(memory), false); });
    scene.check_both_paths([&](Memory& memory, DrawPath path) {
      return fill_area(Canvas(whole_screen(memory)), Ink::pen(memory), area, path);
    });
    scene.expect([&](Memory& memory) { model(whole_screen(memory), true); });
    scene.check_both_paths([&](Memory& memory, DrawPath path) {
      fill_spans(Canvas(whole_screen(memory)), Ink::pen(memory), area, spans.data(), true, path);
      return 0;
    });
  });
}

TEST_CASE("circles of any size match the model") {
  on_random_scenes(1000, [](RandomScene& scene) {
    const int radius = scene.one_in(8) ? scene.between(0, 32000) : scene.size(8);
    // The edge of a large circle passes through the screen: at its top, its side or its diagonal.
    const int reach = radius > 64 ? std::min(radius, 32000) : 0, part = scene.between(0, 2);
    const int x = scene.between(-20, 150) - reach * std::array{0, 100, 71}[part] / 100;
    const int y = scene.between(-20, 150) + reach * std::array{100, 0, 70}[part] / 100;
    const ShapeFill fill = scene.fill();
    CAPTURE(x, y, radius);
    scene.expect([&](Memory& memory) { slow_model::circle(memory, x, y, radius, fill); });
    scene.check([&](Memory& memory) { return draw_circle(memory, x, y, Fixed::from_int(radius), fill); });
  });
}

TEST_CASE("sprites match the model on every path") {
  on_random_scenes(4000, [](RandomScene& scene) {
    SpriteBlock block{scene.between(-2, 257), scene.coordinate(), scene.coordinate(), scene.size(10),
                      scene.size(6),          scene.one_in(2),    scene.one_in(2)};
    if (scene.one_in(3)) block.width = block.height = 8;
    scene.expect([&](Memory& memory) { slow_model::sprite(memory, block); });
    scene.check_both_paths([&](Memory& memory, DrawPath path) { return draw_sprite(memory, block, path); });
  });
}

TEST_CASE("stretched sprites match the model on every path") {
  on_random_scenes(4000, [](RandomScene& scene) {
    const auto axis = [&] {
      Stretch stretch{scene.one_in(4) ? scene.coordinate() : scene.between(0, 100), scene.size(9),
                      scene.coordinate(), scene.size(12), scene.one_in(2)};
      if (scene.one_in(5)) stretch.to_size = stretch.from_size;
      if (scene.one_in(5)) stretch.to_size = ~stretch.to_size;
      return stretch;
    };
    const Stretch across = axis(), down = axis();
    scene.expect([&](Memory& memory) { slow_model::stretched(memory, across, down); });
    scene.check_both_paths(
        [&](Memory& memory, DrawPath path) { return draw_stretched(memory, across, down, path); });
  });
}

TEST_CASE("the screen can be its own sheet, in place or not") {
  on_random_scenes(300, [](RandomScene& scene) {
    const int x = scene.between(0, 100), y = scene.between(0, 100);
    const Stretch across{x, 50, x + scene.between(-1, 1), 50}, down{y, 9, y + scene.between(-1, 1), 9};
    const auto remap = [](Memory& memory) -> Memory& {
      memory.set_word(address::kSheetPage, 0x6060);
      memory.poke4(address::kCamera, 0);
      return memory;
    };
    scene.expect([&](Memory& memory) { slow_model::stretched(remap(memory), across, down); });
    scene.check_both_paths(
        [&](Memory& memory, DrawPath path) { return draw_stretched(remap(memory), across, down, path); });
  });
}

TEST_CASE("maps match the model on every path") {
  on_random_scenes(1000, [](RandomScene& scene) {
    const MapBlock block{scene.between(-6, 130),
                         scene.between(-6, 60),
                         scene.coordinate() / 2,
                         scene.coordinate() / 2,
                         scene.size(10),
                         scene.size(4),
                         scene.one_in(2) ? 0 : 1 << scene.between(0, 8)};
    scene.expect([&](Memory& memory) { slow_model::map(memory, block); });
    scene.check_both_paths([&](Memory& memory, DrawPath path) { return draw_map(memory, block, path); });
  });
}

TEST_CASE("textured lines match the model on every path") {
  on_random_scenes(2000, [](RandomScene& scene) {
    const auto fixed = [&](int reach) {
      return Fixed::from_raw(scene.one_in(20) ? scene.any_number() * 65535
                                              : scene.between(-reach / 4, reach));
    };
    TexturedLine line{scene.coordinate(),
                      scene.coordinate(),
                      scene.coordinate(),
                      scene.coordinate(),
                      fixed(100 << 16),
                      fixed(50 << 16),
                      fixed(1 << 15),
                      fixed(1 << 14),
                      scene.one_in(2) ? 0 : scene.between(1, 255),
                      scene.one_in(2) ? 13 : scene.between(0, 16)};
    if (scene.one_in(3)) line.y1 = line.y0;
    if (scene.one_in(5)) line.x1 = line.x0;
    // The order of a line's pixels is unknown, and shows only where it draws on what it reads.
    const auto apart = [](Memory& memory) -> Memory& {
      if (memory.screen_base() == memory.sheet_base() || memory.screen_base() == 0)
        memory.set_word(address::kSheetPage, 0x6000);
      return memory;
    };
    scene.expect([&](Memory& memory) { slow_model::textured_line(apart(memory), line); });
    scene.check_both_paths(
        [&](Memory& memory, DrawPath path) { return draw_textured_line(apart(memory), line, path); });
  });
}

}  // namespace
}  // namespace hop8
