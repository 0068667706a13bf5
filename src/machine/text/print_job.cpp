#include "machine/text/print.hpp"
#include "machine/video/draw_state.hpp"

namespace hop8 {
namespace {

void apply_print_defaults(const Memory& memory, PrintJob& job) {
  job.wraps = (memory.bytes[address::kFeatures] & feature::kWrapText) != 0;
  const uint8_t* defaults = &memory.bytes[address::kPrintDefaults];
  const int modes = defaults[0];
  if (modes & 1) {
    job.style.border = modes & 0x02;
    job.style.wide = modes & 0x04;
    job.style.tall = modes & 0x08;
    job.style.has_background = modes & 0x10;
    job.style.inverted = modes & 0x20;
    job.style.stripes = modes & 0x40;
    job.custom_font = modes & 0x80;
  } else if (memory.bytes[address::kFeatures] & feature::kOutOfRangeValues) {
    return;  // the same three bytes hold those values
  }
  const auto size = [](int nibble) { return nibble ? nibble : PrintJob::kFromFont; };
  job.width = size(defaults[1] & 15);
  job.height = size(defaults[1] >> 4);
  job.wide_width = size(defaults[2] & 15);
  job.tab_width = size((defaults[2] >> 4) * 4);
  job.offset_x = defaults[3] & 15;
  job.offset_y = defaults[3] >> 4;
}

PrintJob start_print_job(const Memory& memory, int x, int y) {
  PrintJob job;
  job.x = job.home_x = job.previous_x = job.right = x;
  job.y = job.home_y = job.bottom = y;
  apply_print_defaults(memory, job);
  return job;
}

}  // namespace

PrintJob PrintJob::at_cursor(const Memory& memory) {
  PrintJob job = start_print_job(memory, memory.bytes[address::kCursor], memory.bytes[address::kCursor + 1]);
  job.home_x = memory.bytes[address::kCursorMargin];
  job.scrolls = true;
  return job;
}

PrintJob PrintJob::at(Memory& memory, int x, int y) {
  set_cursor(memory, x, y);
  return start_print_job(memory, x, y);
}

}  // namespace hop8
