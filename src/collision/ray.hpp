// The first solid on a line segment.
#pragma once

#include "collision/work.hpp"
#include "collision/world.hpp"

namespace hop8::collision {

struct RayHit {
  Thing thing;
  Fixed x, y;     // where the ray enters it: on its face, and within its first pixel
  Offset normal;  // out of that face; 0,0 for a ray that starts inside
};

// One-way surfaces do not stop a ray. Through an exact corner it goes along x first, as a move does.
RayHit cast_ray(Fixed x1, Fixed y1, Fixed x2, Fixed y2, const World& world, Work& work);

}  // namespace hop8::collision
