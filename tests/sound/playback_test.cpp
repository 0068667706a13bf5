// What a cart can observe: channels, notes, patterns and the PCM queue.
#include <random>

#include "studio.hpp"
#include "support/catch.hpp"

using namespace hop8;
using namespace hop8::audio;
using namespace hop8::testing;

namespace {

constexpr Note kBeep = {24, kSquare, 5};

// One value for each of the next ticks.
template <typename Read>
std::vector<int> each_tick(Studio& studio, int count, Read read) {
  std::vector<int> seen;
  while (count-- > 0) {
    studio.wait_ticks(1);
    seen.push_back(read());
  }
  return seen;
}

std::vector<int> notes_played(Studio& studio, int count) {
  return each_tick(studio, count, [&] { return studio.note_on(0); });
}

std::vector<int> patterns_played(Studio& studio, int count) {
  return each_tick(studio, count, [&] { return studio.music().pattern; });
}

std::vector<int> channels_of(const Studio& studio) {
  return {studio.sfx_on(0), studio.sfx_on(1), studio.sfx_on(2), studio.sfx_on(3)};
}

std::vector<int> observable(Studio& studio) {
  std::vector<int> state = channels_of(studio);
  for (int channel = 0; channel < 4; ++channel) state.push_back(studio.note_on(channel));
  state.insert(state.end(), {studio.music().pattern, studio.music().patterns_played, studio.music().ticks,
                             queued_pcm_bytes(studio.machine())});
  return state;
}

void act_at_random(Machine& machine, unsigned seed) {
  std::mt19937 random(seed);
  const auto pick = [&](int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  };
  const std::array<int, 4> numbers = {pick(-3, 65), pick(-3, 4), pick(-2, 40), pick(-1, 8)};
  const int action = pick(0, 15);
  if (action < 3) play_sfx(machine, numbers[0], numbers[1], numbers[2], numbers[3]);
  if (action == 3) play_music(machine, numbers[0], 20 * numbers[2], numbers[3]);
  if (action == 4) queue_pcm(machine, std::span(machine.memory.bytes).subspan(0x3200, 30 * (numbers[0] + 3)));
  if (action == 5) machine.memory.bytes[0x5f40 + (numbers[1] & 3)] = pick(0, 255);
  if (action == 6) machine.memory.bytes[0x5f2f] = numbers[1];
  for (int count = 0; count < 8; ++count) {
    const int at = pick(0x3100, 0x42ff);
    machine.memory.bytes[at] = pick(0, 255);
  }
}

void fill_at_random(Studio& studio) {
  std::mt19937 random(8);
  for (int at = 0x3100; at < 0x4300; ++at) studio.byte(at) = random() & 255;
  for (int sfx = 0; sfx < 64; ++sfx) studio.byte(Sfx::address_of(sfx) + Sfx::kSpeed) %= 6;
}

}  // namespace

TEST_CASE("an sfx obeys its length, its loop, and the offset and count it is given") {
  struct Case {
    SfxSettings settings;
    int first, count;
    std::vector<int> notes;
  };
  const std::vector<Case> cases = {
      {{2}, 30, 0, {30, 30, 31, 31, -1}},
      {{1}, 99, 0, {31, -1}},
      {{1}, 4, 2, {4, 5, -1}},
      {{1, 3, 0}, 0, 0, {0, 1, 2, -1}},
      {{1, 1, 3}, 0, 0, {0, 1, 2, 1, 2, 1}},
      {{1, 0, 2}, 0, 5, {0, 1, 0, 1, 0, -1}},
      {{1, 3, 3}, 2, 0, {2, 3, 4}},
      {{1, 30, 34}, 31, 0, {31, 32, 33, 30}},
  };
  for (const Case& each : cases) {
    Studio studio;
    studio.drone(8, kBeep, each.settings);
    play_sfx(studio.machine(), 8, 0, each.first, each.count);
    CHECK(studio.note_on(0) == each.notes[0]);
    CHECK(notes_played(studio, each.notes.size()) == each.notes);
  }
}

TEST_CASE("an effect frees its channel after its last audible note") {
  Studio studio;
  studio.compose(8, {kBeep, {}, kBeep}, {.speed = 1});
  play_sfx(studio.machine(), 8);
  CHECK(notes_played(studio, 4) == std::vector{0, 1, 2, -1});
}

TEST_CASE("a released loop plays on to the end") {
  Studio studio;
  studio.compose(8, {kBeep, kBeep, kBeep}, {.speed = 1, .loop_end = 2});
  play_sfx(studio.machine(), 8);
  CHECK(notes_played(studio, 3) == std::vector{0, 1, 0});
  play_sfx(studio.machine(), -2);
  CHECK(notes_played(studio, 3) == std::vector{1, 2, -1});
}

TEST_CASE("a half-speed channel takes twice as long") {
  Studio studio;
  studio.drone(8, kBeep, {.speed = 1});
  studio.byte(0x5f40) = 1;
  play_sfx(studio.machine(), 8);
  CHECK(notes_played(studio, 6) == std::vector{0, 0, 1, 1, 2, 2});
}

TEST_CASE("sfx chooses a free channel, then music's, then the fastest, but never a reserved one") {
  Studio studio;
  Machine& machine = studio.machine();
  for (int sfx = 0; sfx < 16; ++sfx) studio.drone(sfx, kBeep, {.speed = sfx == 11 ? 4 : 16});
  studio.arrange(0, {1, 2, kOff, kOff});
  play_music(machine, 0, 0, 1);
  CHECK(play_sfx(machine, 10) == 2);
  CHECK(play_sfx(machine, 10) == 2);
  CHECK(play_sfx(machine, 11) == 3);
  CHECK(play_sfx(machine, 12) == 1);
  CHECK(play_sfx(machine, 13) == 3);
  CHECK(channels_of(studio) == std::vector{1, 12, 10, 13});
  CHECK(play_sfx(machine, 14, 0) == 0);
  play_music(machine, 0, 0, 15);
  CHECK(play_sfx(machine, 15) == -1);
  play_music(machine, -1);
  CHECK(play_sfx(machine, 15) == 0);
}

TEST_CASE("the stop commands reach what they name") {
  Studio studio;
  Machine& machine = studio.machine();
  studio.arrange(0, {kOff, kOff, kOff, 9});
  play_music(machine, 0);
  for (int channel = 0; channel < 3; ++channel) play_sfx(machine, 4 + channel, channel);
  play_sfx(machine, 4, 1);
  CHECK(channels_of(studio) == std::vector{-1, 4, 6, 9});
  play_sfx(machine, 6, -2);
  CHECK(channels_of(studio) == std::vector{-1, 4, -1, 9});
  play_sfx(machine, -1);
  CHECK(channels_of(studio) == std::vector{-1, -1, -1, 9});
  play_sfx(machine, -1, 3);
  CHECK(studio.sfx_on(3) == -1);
  CHECK(studio.music().pattern == 0);
}

TEST_CASE("music comes back in step after an effect has taken its channel") {
  Studio studio;
  studio.drone(1, kBeep, {.speed = 1});
  studio.compose(8, {kBeep, kBeep}, {.speed = 1});
  studio.arrange(0, {1, kOff, kOff, kOff});
  play_music(studio.machine(), 0);
  studio.wait_ticks(5);
  play_sfx(studio.machine(), 8, 0);
  CHECK(notes_played(studio, 4) == std::vector{0, 1, 7, 8});
  CHECK(studio.sfx_on(0) == 1);
}

TEST_CASE("music follows its flags") {
  struct Case {
    std::vector<std::array<int, 4>> patterns;
    std::vector<int> order;
  };
  const std::vector<Case> cases = {
      {{{1, 1, 1, 1}, {1, 1, 1 | kFlag, 1}, {1, 1, 1, 1}}, {0, 1, -1}},
      {{{1, 1, 1, 1}, {1 | kFlag, 1, 1, 1}, {1, 1 | kFlag, 1, 1}}, {0, 1, 2, 1, 2}},
      {{{1, 1, 1, 1}, {1, 1 | kFlag, 1, 1}}, {0, 1, 0, 1}},
      {{{1, 1, 1, 1}, {kOff, kOff, kOff, kOff}, {1, 1, 1, 1}}, {0, -1}},
      {{{kOff, kOff, kOff, kOff}}, {-1}},
  };
  for (const Case& each : cases) {
    Studio studio;
    studio.drone(1, kBeep, {.speed = 1, .loop_start = 1});
    for (size_t index = 0; index < each.patterns.size(); ++index) studio.arrange(index, each.patterns[index]);
    play_music(studio.machine(), 0);
    CHECK(patterns_played(studio, each.order.size()) == each.order);
  }
}

TEST_CASE("a pattern lasts as long as its leftmost channel that does not loop, or else the slowest") {
  const auto length_of = [](std::array<int, 4> channels) {
    Studio studio;
    studio.drone(1, kBeep, {.speed = 2, .loop_end = 4});
    studio.drone(2, kBeep, {.speed = 5, .loop_end = 4});
    studio.drone(3, kBeep, {.speed = 3});
    studio.drone(4, kBeep, {.speed = 4, .loop_start = 10});
    studio.arrange(63, channels);
    play_music(studio.machine(), 63);
    const std::vector<int> patterns = patterns_played(studio, 200);
    return std::count(patterns.begin(), patterns.end(), 63);
  };
  CHECK(length_of({2, 3, 4, kOff}) == 96);
  CHECK(length_of({kOff, 4, 3, 2}) == 40);
  CHECK(length_of({1, 2, 1, kOff}) == 160);
}

TEST_CASE("sound waits while paused, and in the menu unless the cart says otherwise") {
  Studio studio;
  studio.drone(8, kBeep, {.speed = 1});
  play_sfx(studio.machine(), 8);
  advance_sound_in_menu(studio.machine(), 5 * kTick, nullptr);
  studio.byte(0x5f2f) = 1;
  studio.wait_ticks(5);
  CHECK(studio.note_on(0) == 0);
  studio.byte(0x5f2f) = 2;
  advance_sound_in_menu(studio.machine(), 5 * kTick, nullptr);
  CHECK(studio.note_on(0) == 4);
}

TEST_CASE("the PCM queue holds 2048 bytes and drains in time") {
  Studio studio;
  const std::vector<uint8_t> bytes(1500);
  CHECK(queue_pcm(studio.machine(), bytes) == 1500);
  CHECK(queue_pcm(studio.machine(), bytes) == 548);
  advance_sound(studio.machine(), 4000, nullptr);
  CHECK(queued_pcm_bytes(studio.machine()) == 1048);
}

TEST_CASE("neither rendering nor the cutting of time changes anything") {
  Studio silent, whole, pieces;
  for (Studio* studio : {&silent, &whole, &pieces}) fill_at_random(*studio);
  int loud_frames = 0;
  for (unsigned frame = 0; frame < 3000; ++frame) {
    for (Studio* studio : {&silent, &whole, &pieces}) act_at_random(studio->machine(), frame);
    advance_sound(silent.machine(), 735, nullptr);
    const Samples expected = whole.record(735);
    Samples joined = pieces.record(frame % 735);
    const Samples rest = pieces.record(735 - frame % 735);
    joined.insert(joined.end(), rest.begin(), rest.end());
    CAPTURE(frame);
    REQUIRE(observable(silent) == observable(whole));
    REQUIRE((silent.machine().memory.bytes == whole.machine().memory.bytes));
    REQUIRE((joined == expected));
    loud_frames += peak(expected) > 1000;
  }
  CHECK(loud_frames > 2000);
}

TEST_CASE("print's \\a fills a spare sfx and plays it") {
  Studio studio;
  const TextSound sound = play_text_sound(studio.machine(), "s4l12x5c1e-.i3v7g#3a text");
  CHECK(sound.length == 21);
  const Sfx sfx(studio.machine().memory, studio.sfx_on(0));
  CHECK(studio.sfx_on(0) >= 60);
  CHECK((std::array{sfx.speed(), sfx.loop_start(), sfx.loop_end()} == std::array{4, 1, 2}));
  const std::vector<Note> notes = {{12, 5, 5, 5}, {15, 5, 5, 5}, {}, {44, 3, 7, 5}, {45, 3, 7, 5}, {}};
  for (size_t index = 0; index < notes.size(); ++index) CHECK(sfx.note(index).pack() == notes[index].pack());

  CHECK(play_text_sound(studio.machine(), "").length == 0);
  CHECK(studio.sfx_on(1) >= 60);
  CHECK(Sfx(studio.machine().memory, studio.sfx_on(1)).note(0).volume == 5);
}

TEST_CASE("print's \\a with a number plays that sfx, and rewrites it only if notes follow") {
  Studio studio;
  studio.drone(12, kBeep);
  const Sfx sfx(studio.machine().memory, 12);
  CHECK(play_text_sound(studio.machine(), "12 abc").length == 3);
  CHECK(studio.sfx_on(0) == 12);
  CHECK(sfx.note(0).pack() == kBeep.pack());
  play_text_sound(studio.machine(), "12f0");
  CHECK(sfx.note(0).pitch == 5);
  play_text_sound(studio.machine(), "99999999999" + std::string(100, 'c'));
  CHECK(studio.byte(0x4300) == 0);
}

TEST_CASE("a command of \\a that lacks its parameter swallows the end of the string") {
  Studio studio;
  for (const char* text : {"x", "s", "z", "cv", "1i", "1s", "s4z", "zzs", "x3x", "sqzxi"}) {
    CAPTURE(text);
    CHECK(play_text_sound(studio.machine(), text).swallowed_end);
  }
  for (const char* text : {"", "c", "x1", "xx", "cz", "x3s", "z9zz", "c#"}) {
    CAPTURE(text);
    CHECK_FALSE(play_text_sound(studio.machine(), text).swallowed_end);
  }
}
