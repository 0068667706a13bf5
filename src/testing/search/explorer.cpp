#include "testing/search/explorer.hpp"

#include "testing/search/masher.hpp"
#include "testing/search/tune.hpp"

namespace hop8::search {
namespace {

// In thirtieths of a second.
constexpr int kLongestPlay = 300;
constexpr int kLookInterval = 2;

}  // namespace

Explorer::Explorer(Game& game, Expedition& expedition, uint64_t seed, size_t snapshot_bytes)
    : game_(game),
      expedition_(expedition),
      random_(seed),
      snapshots_(game.console(), snapshot_bytes),
      observer_(game, expedition.archive) {}

void Explorer::explore() {
  const Archive::Start start = expedition_.archive.pick(random_);
  go_to(start.node);
  share_lens();
  if (is_survey_due()) survey_at(start.node);
  for (int play = 0; play < TUNE(BATCH, 4); ++play) {
    if (play > 0) snapshots_.restore(start.node);
    play_from(start);
  }
}

void Explorer::go_to(NodeId node) {
  const Trail way = expedition_.archive.way_to(node, [&](NodeId known) { return snapshots_.has(known); });
  snapshots_.restore(way.node);
  if (way.node == node) return;
  for (const uint8_t buttons : way.route) game_.play(buttons);
  frames_replayed_ += static_cast<int64_t>(way.route.size());
  snapshots_.save(node);
}

void Explorer::share_lens() {
  const std::lock_guard lock(expedition_.lens_mutex);
  if (lens_version_ == expedition_.lens_version) return;
  lens_version_ = expedition_.lens_version;
  knows_body_ = !expedition_.lens.bodies.empty();
  observer_.use(expedition_.lens);
}

// Surveys get a share of the frames: a large one until the player has been found, and then a small one.
bool Explorer::is_survey_due() {
  constexpr int kEagerFrames = 20'000;
  const bool is_early = frames_spent() < kEagerFrames;
  const int share = !knows_body_ && is_early ? 3 : is_early || !observer_.begin() ? 25 : 100;
  return frames_surveyed_ * share <= frames_spent();
}

void Explorer::survey_at(NodeId node) {
  const auto rewind = [&] { snapshots_.restore(node); };
  std::unique_lock lock(expedition_.lens_mutex);
  Lens lens = expedition_.lens;
  const int version = expedition_.lens_version;
  lock.unlock();

  const int64_t frames_before = game_.frames_stepped();
  survey(game_, rewind, lens);
  frames_surveyed_ += game_.frames_stepped() - frames_before;
  rewind();

  lock.lock();
  if (version == expedition_.lens_version || lens.bodies.size() > expedition_.lens.bodies.size()) {
    expedition_.lens = std::move(lens);
    ++expedition_.lens_version;
  }
  lock.unlock();
  share_lens();
}

void Explorer::play_from(const Archive::Start& start) {
  const int tempo = game_.tempo();
  // Most plays end soon after the last new thing; a few wait for something slow.
  const int patience =
      tempo * (random_.percent(TUNE(LONGP, 5)) ? 90 : random_.between(TUNE(PMIN, 8), TUNE(PMAX, 24)));
  Masher masher(random_, start.held, TUNE(HOLD, 16) * tempo);
  Trail trail{start.node};
  observer_.begin();
  for (int frame = 1, last_frame = patience; frame <= last_frame; ++frame) {
    trail.route.push_back(masher.next());
    const Standing standing = game_.play(trail.route.back());
    if (standing == Standing::kFound) expedition_.archive.offer_solution(trail);
    if (standing != Standing::kPlaying) return;
    if (frame % (kLookInterval * tempo) == 0 &&
        expedition_.archive.visit(trail, observer_.observe(), tempo)) {
      last_frame = std::min(frame + patience, kLongestPlay * tempo);
    }
  }
}

bool can_move(Game& game) {
  Snapshot start;
  game.console().save(start);
  for (uint8_t buttons = 0; buttons < kPause; ++buttons) {
    const Standing standing = game.play(buttons);
    game.console().restore(start);
    if (standing != Standing::kLost) return true;
  }
  return false;
}

}  // namespace hop8::search
