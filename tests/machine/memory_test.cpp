#include "screen.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

TEST_CASE("wide values are little-endian and wrap past the last address") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.poke4(-2, 0x0483'8201);
  CHECK(memory.bytes[0xfffe] == 0x01);
  CHECK(memory.bytes[1] == 0x04);
  CHECK(memory.peek2(0xffff) == static_cast<int16_t>(0x8382));
  CHECK(memory.peek4(0xfffe) == 0x0483'8201);
}

TEST_CASE("block moves overlap, wrap and ignore empty lengths") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.poke4(0xfffe, 0x0403'0201);
  memory.copy(0xffff, 0xfffe, 4);
  CHECK(memory.peek4(0xffff) == 0x0403'0201);
  memory.copy(0, 1, 2);
  CHECK(memory.peek4(0xffff) == 0x0404'0301);
  memory.copy(0, 1, -1);
  memory.fill(0, 9, 0);
  CHECK(memory.peek4(0xffff) == 0x0404'0301);
  memory.fill(-1, 9, 3);
  CHECK(memory.peek4(0xffff) == 0x0409'0909);
}

TEST_CASE("the page registers honour six pages, and give way to the map") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  for (int page = 0; page < 256; ++page) {
    memory.set_word(address::kSheetPage, page * 0x101);
    const bool honoured = page == 0 || (page >= 0x60 && page % 0x20 == 0);
    CHECK(memory.sheet_base() == (honoured ? page << 8 : 0));
    CHECK(memory.screen_base() == (honoured ? page << 8 : 0x6000));
  }
  memory.set_word(address::kSheetPage, 0xa080);
  memory.poke(address::kMapPage, 0xbf);
  CHECK(memory.sheet_base() == 0x8000);
  CHECK(memory.screen_base() == 0x6000);
}

TEST_CASE("peek, poke and block moves follow the page registers") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.set_word(address::kSheetPage, 0xa080);
  memory.poke4(0x1ffe, 0x0403'0201);
  CHECK(memory.bytes[0x9fff] == 2);
  CHECK(memory.bytes[0x2000] == 3);
  memory.copy(0x6000, 0x1ffe, 4);
  CHECK(memory.peek4(0xa000) == 0x0403'0201);
  CHECK(memory.sget(126, 127) == 2);
}

TEST_CASE("the map is as tall as its region allows") {
  struct Row {
    int page, width, height, last_cell;
  };
  const auto row = GENERATE(values<Row>({{0x20, 128, 64, 0x1fff},
                                         {0x20, 0, 32, 0x1fff},
                                         {0x10, 128, 64, 0x2fff},
                                         {0x30, 128, 64, 0x2fff},
                                         {0x50, 128, 64, 0x1fff},
                                         {0x80, 0, 128, 0xffff},
                                         {0xff, 100, 2, 0xffc7}}));
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.set_word(address::kMapPage, row.page | row.width << 8);
  const MapLayout map = memory.map_layout();
  CHECK(map.height == row.height);
  memory.mset(map.width - 1, map.height - 1, 7);
  CHECK(memory.bytes[row.last_cell] == 7);
}

TEST_CASE("reads out of range give 0, or what the cart chose") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  memory.poke2(address::kOutOfRange, 0x0705);
  CHECK(memory.mget(-1, 0) == 0);
  memory.poke(address::kFeatures, feature::kOutOfRangeValues);
  CHECK(memory.sget(0, 128) == 5);
  CHECK(memory.mget(0, 64) == 7);
  CHECK(memory.fget(256) == 0);
}

TEST_CASE("a reset spares the cursor, the random state and GPIO") {
  const auto machine = fresh_machine();
  Memory& memory = machine->memory;
  const auto defaults = memory.bytes;
  memory.fill(0x5f00, 0xa5, 0x81);
  memory.reset_registers();
  for (int at = 0x5f00; at <= 0x5f80; ++at) {
    const bool spared =
        at == 0x5f24 || at == 0x5f26 || at == 0x5f27 || (at >= 0x5f44 && at < 0x5f4c) || at == 0x5f80;
    CHECK(memory.bytes[at] == (spared ? 0xa5 : defaults[at]));
  }
}

}  // namespace
}  // namespace hop8
