// Circles, ovals and rounded rectangles: boxes whose rows are inset alike on the left and the right.
#include <cmath>
#include <tuple>

#include "machine/video/shapes.hpp"
#include "machine/video/spans.hpp"

namespace hop8 {
namespace {

// How far from a side of the box a row's outline starts and ends, inclusive.
struct RowInsets {
  int outer, inner;
};

// The midpoint circle holds the offsets a >= b for which a(a - 1) + b*b < r*r. Solving that for one
// row spares walking the thousands of rows of a large circle that are off the screen.
template <typename Root>
constexpr int solve_half_width(int radius, int height, Root root) {
  if (radius == 0) return 0;
  const int64_t room = int64_t{radius} * radius - int64_t{height} * height - 1;
  if (room >= int64_t{height} * (height - 1)) return (root(4 * room + 1) + 1) / 2;
  return root(room + height);
}

constexpr int kTabledRadii = 32;
constexpr auto kSmallHalfWidths = [] {
  const auto root = [](int64_t value) {
    int result = 0;
    while ((result + 1) * (result + 1) <= value) ++result;
    return result;
  };
  std::array<std::array<uint8_t, kTabledRadii>, kTabledRadii> widths{};
  for (int radius = 0; radius < kTabledRadii; ++radius) {
    for (int height = 0; height <= radius; ++height)
      widths[radius][height] = solve_half_width(radius, height, root);
  }
  return widths;
}();

// `depth` counts rows from the top of the circle, up to its radius.
int circle_inset(int radius, int depth) {
  if (radius < kTabledRadii) return radius - kSmallHalfWidths[radius][radius - depth];
  const auto root = [](int64_t value) { return static_cast<int>(std::sqrt(static_cast<double>(value))); };
  return radius - solve_half_width(radius, radius - depth, root);
}

// A box with corners cut from a circle.
struct CircularCorners {
  int radius, half_box_width;

  int outer(int depth) const { return circle_inset(radius, std::min(depth, radius)); }
  // The outline reaches in far enough to touch the row before.
  int inner(int depth) const {
    return depth == 0 ? half_box_width : std::max(outer(depth), outer(depth - 1) - 1);
  }
};

// The rows of an oval that the clip lets through, found by the console's own walk.
class OvalRows {
 public:
  OvalRows(const PixelArea& box, const PixelArea& clip) {
    first_depth_ = std::max(0, std::min(clip.top - box.top, box.bottom - clip.bottom));
    const int64_t a = (box.width() - 1) / 2, b = (box.height() - 1) / 2;
    const int rows = static_cast<int>(std::clamp<int64_t>(b + 1 - first_depth_, 0, kScreenSize));
    std::fill_n(rows_.begin(), rows, RowInsets{box.width(), -1});
    const int64_t aa = a * a, bb = b * b, bias_a = aa / 4 + (a & 1), bias_b = bb / 4 + (b & 1);
    int64_t u = 0, v = b, error = -aa * b;
    for (; u <= a && b - v < first_depth_ + rows && v >= 0; ++steps_) {
      if (b - v >= first_depth_) {
        RowInsets& row = rows_[b - v - first_depth_];
        row = {static_cast<int>(a - u), std::max(row.inner, static_cast<int>(a - u))};
      }
      const bool across_only = error + bb * u <= -bias_a - bb || error + aa * v <= -bias_b;
      if (across_only || error - aa * v <= -bias_b - aa) error += 2 * bb * ++u;
      if (!across_only) error -= 2 * aa * --v;
    }
  }

  int outer(int depth) const { return rows_[depth - first_depth_].outer; }
  int inner(int depth) const { return rows_[depth - first_depth_].inner; }
  int steps() const { return steps_; }

 private:
  std::array<RowInsets, kScreenSize> rows_;
  int first_depth_;
  int steps_ = 0;
};

template <typename Rows>
int draw_inset_rows(const Canvas& canvas, const Ink& ink, const PixelArea box, const Rows& rows, Fill fill) {
  const bool outside = fill == Fill::kOutside;
  const PixelArea area = canvas.clip.within(outside ? PixelArea{0, box.top, kScreenSize, box.bottom} : box);
  const auto shown = [area](int x) { return static_cast<uint8_t>(std::clamp(x, area.left, area.right)); };
  const auto inset_row = [&](int inset) {
    return std::pair{shown(box.left + inset), shown(std::max(box.right - inset, box.left + inset))};
  };
  int pixels = outside ? fill_around(canvas, ink, {0, box.top, kScreenSize, box.bottom}) : 0;
  std::array<RowSpan, kScreenSize> spans;
  for (int y = area.top; y < area.bottom; ++y) {
    const int depth = std::min(y - box.top, box.bottom - 1 - y);
    const auto [left, right] = inset_row(rows.outer(depth));
    RowSpan span{left, right, 0, 0};
    if (outside) span = {shown(0), shown(kScreenSize), left, right};
    if (fill == Fill::kOutline) std::tie(span.gap_left, span.gap_right) = inset_row(rows.inner(depth) + 1);
    pixels += span.right - span.left - (span.gap_right - span.gap_left);
    spans[y - area.top] = span;
  }
  fill_spans(canvas, ink, area, spans.data(), fill != Fill::kInside);
  return fill == Fill::kOutline ? pixels : pixels / kPixelsFilledPerCycle;
}

PixelArea on_screen(const Canvas& canvas, int x, int y, int width, int height) {
  x -= canvas.camera_x;
  y -= canvas.camera_y;
  return {x, y, x + width, y + height};
}

bool is_out_of_sight(const Canvas& canvas, const PixelArea& box, Fill fill) {
  return fill == Fill::kOutside ? canvas.clip.empty() : box.within(canvas.clip).empty();
}

int draw_cornered_box(Memory& memory, int x, int y, int width, int height, int radius, Fill fill) {
  const Canvas canvas(memory);
  const PixelArea box = on_screen(canvas, x, y, width, height);
  if (is_out_of_sight(canvas, box, fill)) return 0;
  return draw_inset_rows(canvas, Ink::pen(memory), box, CircularCorners{radius, (width - 1) / 2}, fill);
}

}  // namespace

int draw_circle(Memory& memory, int x, int y, Fixed radius, Fill fill) {
  const int whole = radius.floor();
  if (whole < 0) {
    if (fill != Fill::kOutside) return 0;
    return fill_around(Canvas(memory), Ink::pen(memory), {}) / kPixelsFilledPerCycle;
  }
  const bool even = (memory.bytes[address::kFeatures] & feature::kEvenCircles) && radius.fraction() >= 0x8000;
  const int size = 2 * whole + 1 + even;
  return draw_cornered_box(memory, x - whole, y - whole, size, size, whole, fill);
}

int draw_rounded_rectangle(Memory& memory, int x, int y, int width, int height, int radius, Fill fill) {
  if (width <= 0 || height <= 0) return 0;
  radius = std::clamp(radius, 0, std::min(width, height) / 2);
  return draw_cornered_box(memory, x, y, width, height, radius == 0 ? 0 : radius + 1, fill);
}

int draw_oval(Memory& memory, int x0, int y0, int x1, int y1, Fill fill) {
  const int width = std::abs(x1 - x0) + 1, height = std::abs(y1 - y0) + 1;
  if (width < 3 || height < 3) {
    return draw_rectangle(memory, x0, y0, x1, y1, fill == Fill::kOutline ? Fill::kInside : fill);
  }
  const Canvas canvas(memory);
  const PixelArea box = on_screen(canvas, std::min(x0, x1), std::min(y0, y1), width, height);
  if (is_out_of_sight(canvas, box, fill)) return 0;
  const OvalRows rows(box, canvas.clip);
  return rows.steps() / kPixelsFilledPerCycle + draw_inset_rows(canvas, Ink::pen(memory), box, rows, fill);
}

}  // namespace hop8
