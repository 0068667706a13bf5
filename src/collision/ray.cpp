#include "collision/ray.hpp"

#include <cstdlib>
#include <optional>

#include "collision/scene.hpp"

namespace hop8::collision {
namespace {

// One axis of a ray, measured in steps from the pixel where it starts.
struct RayAxis {
  RayAxis(Fixed start, Fixed end)
      : from(start),
        to(end),
        sign(end < start ? -1 : 1),
        steps(std::abs(end.floor() - start.floor())),
        length(std::abs(int64_t{end.raw} - start.raw)),
        lead(sign > 0 ? Fixed::kOne - start.fraction() : start.fraction()) {}

  int pixel(int step) const { return from.floor() + sign * step; }
  // The steps that enter and leave the pixels from `start` up to `end`.
  int step_into(int start, int end) const { return sign > 0 ? start - from.floor() : from.floor() - end + 1; }
  int step_out_of(int start, int end) const { return step_into(start, end) + end - start; }

  // The coordinate in a step's pixel that is `remaining` (raw) short of the next pixel.
  Fixed within(int step, int64_t remaining) const {
    const int64_t low = int64_t{pixel(step)} * Fixed::kOne;
    const int64_t exact = sign > 0 ? low + Fixed::kOne - remaining : low + remaining;
    const int64_t on_ray = std::clamp<int64_t>(exact, std::min(from, to).raw, std::max(from, to).raw);
    return Fixed::from_raw(std::clamp(on_ray, low, low + Fixed::kOne - 1));
  }

  Fixed from, to;
  int sign, steps;
  int64_t length;  // raw
  int64_t lead;    // raw distance to the first pixel boundary
};

// A pixel of the ray: the steps taken along each axis, and the axis of the last one.
struct Stop {
  int across = 0, down = 0;
  bool came_sideways = false;

  int order() const { return across + down; }
};

// The pixels of a ray. Walked one at a time, it steps sideways while error() is not above zero;
// these closed forms jump to any place on that walk.
class RayPath {
 public:
  RayPath(const RayAxis& x, const RayAxis& y)
      : x_(x), y_(y), first_error_((x.lead * y.length >> 16) - (y.lead * x.length >> 16)) {}

  Offset pixel(const Stop& stop) const { return {x_.pixel(stop.across), y_.pixel(stop.down)}; }

  std::optional<Stop> entering(const Box& box) const {
    if (box.is_empty()) return std::nullopt;
    const std::optional<Stop> column = after_across(x_.step_into(box.left, box.right));
    const std::optional<Stop> row = after_down(y_.step_into(box.top, box.bottom));
    if (!column || !row) return std::nullopt;
    const Stop later = column->order() > row->order() ? *column : *row;
    const bool is_past = later.across >= x_.step_out_of(box.left, box.right) ||
                         later.down >= y_.step_out_of(box.top, box.bottom);
    return is_past ? std::nullopt : std::optional(later);
  }

  // For a box that the ray is in.
  std::optional<Stop> leaving(const Box& box) const {
    const int down = y_.step_out_of(box.top, box.bottom);
    const std::optional<Stop> column = after_across(x_.step_out_of(box.left, box.right));
    return column && column->down < down ? column : after_down(down);
  }

  RayHit hit(const Thing& thing, const Stop& stop) const {
    if (stop.order() == 0) return {thing, x_.from, y_.from, {}};
    if (stop.came_sideways) {
      const int64_t remaining = -error(stop.across - 1, stop.down) * Fixed::kOne / x_.length;
      return {thing, x_.within(stop.across, Fixed::kOne), y_.within(stop.down, remaining), {-x_.sign, 0}};
    }
    const int64_t remaining = error(stop.across, stop.down - 1) * Fixed::kOne / y_.length;
    return {thing, x_.within(stop.across, remaining), y_.within(stop.down, Fixed::kOne), {0, -y_.sign}};
  }

 private:
  int64_t error(int across, int down) const { return first_error_ + across * y_.length - down * x_.length; }

  // Where the ray is once it has taken that many steps along one axis; nothing if it ends first.
  std::optional<Stop> after_across(int steps) const {
    if (steps <= 0) return Stop{};
    if (steps > x_.steps) return std::nullopt;
    const int64_t down = (std::max<int64_t>(error(steps - 1, 0), 0) + x_.length - 1) / x_.length;
    return Stop{steps, static_cast<int>(std::min<int64_t>(down, y_.steps)), true};
  }

  std::optional<Stop> after_down(int steps) const {
    if (steps <= 0) return Stop{};
    if (steps > y_.steps) return std::nullopt;
    const int64_t slack = -error(0, steps - 1);
    const int64_t across = slack < 0 ? 0 : slack / y_.length + 1;
    return Stop{static_cast<int>(std::min<int64_t>(across, x_.steps)), steps, false};
  }

  RayAxis x_, y_;
  int64_t first_error_;
};

// The divisions of a jump cost about as much as this many tests.
constexpr int kJumpWork = 4;

struct Meeting {
  Thing thing;
  Stop stop;
};

Meeting first_member(const RayPath& path, const World& world, Work& work) {
  work.spend(kJumpWork * static_cast<int64_t>(world.solids.size()));
  Meeting first;
  for (const Member& member : world.solids) {
    const std::optional<Stop> stop = member.is_oneway ? std::nullopt : path.entering(member.box);
    if (!stop || (first.thing && first.stop.order() <= stop->order())) continue;
    first = {{Thing::Kind::kMember, static_cast<int>(&member - world.solids.data())}, *stop};
  }
  return first;
}

// Crosses a cell at a time, and only a drawn tile a pixel at a time.
Meeting first_cell_before(const Meeting& member, const RayPath& path, const Scene& scene) {
  std::optional<Stop> stop = Stop{};
  while (stop && (!member.thing || stop->order() < member.stop.order())) {
    scene.work().spend(kJumpWork);
    const Offset at = path.pixel(*stop);
    const Box pixel{at.x, at.y, at.x + 1, at.y + 1};
    const Box range = scene.cells_under(pixel);
    const Scene::Cell cell = scene.cell(range.left, range.top);
    const bool is_solid = cell.fill == Solidity::kSolid;
    if (is_solid && scene.is_filled(cell, at.x, at.y)) return {cell.thing, *stop};
    stop = path.leaving(is_solid ? pixel : scene.pixels_of(range.left, range.top));
  }
  return member;
}

}  // namespace

RayHit cast_ray(Fixed x1, Fixed y1, Fixed x2, Fixed y2, const World& world, Work& work) {
  const RayPath path(RayAxis(x1, x2), RayAxis(y1, y2));
  const Meeting first = first_cell_before(first_member(path, world, work), path, Scene(world, work));
  return first.thing ? path.hit(first.thing, first.stop) : RayHit{};
}

}  // namespace hop8::collision
