// Table keys that bindings use often. Each console makes their Lua strings once.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hop8 {

enum class Field : uint8_t {
  kX,
  kY,
  kW,
  kH,
  kOx,
  kOy,
  kDx,
  kDy,
  kBounce,
  kNudge,
  kClimb,
  kDrop,
  kSolid,
  kOneway,
  kDrawn,
  kMasks,
  kSolids,
  kGrid,
  kCell,
  kColumns,
  kEdges,
  kGround,
  kCeiling,
  kWall,
  kFlags,
  kCrushed,
  kTile,
  kColumn,
  kRow,
  kN,
  kIndexMetamethod,
  kGcMetamethod,
  kPairsMetamethod,
};

inline constexpr auto kFieldNames = std::to_array<std::string_view>({
    "x",       "y",     "w",      "h",       "ox",    "oy",     "dx",   "dy",   "bounce",  "nudge", "climb",
    "drop",    "solid", "oneway", "drawn",   "masks", "solids", "grid", "cell", "columns", "edges", "ground",
    "ceiling", "wall",  "flags",  "crushed", "tile",  "column", "row",  "n",    "__index", "__gc",  "__pairs",
});

static_assert(kFieldNames.size() == static_cast<size_t>(Field::kPairsMetamethod) + 1);

}  // namespace hop8
