// The forms that the bindings give to their arguments and results.
#include "support/cart_run.hpp"
#include "support/catch.hpp"

namespace hop8 {
namespace {

constexpr std::string_view kShowValues = R"(
function show(...)
  local text=""
  for i=1,select("#",...) do text..=(i>1 and " " or "")..tostr((select(i,...))) end
  printh(text)
end
)";

TEST_CASE("drawing, text, map and memory calls") {
  struct Row {
    std::string code, shown;
  };
  const auto row = GENERATE(values<Row>({
      {"pset(1.9,'2',9) pset(3,-0.5) show(pget(1,2),pget(3,0),color())", "9 0 9"},
      {"cls(3) pset(0,0,nil) pset(1,0,{}) show(pget(0,0),pget(1,0))", "0 0"},
      {"camera(3,-4) pset(3,0,8) show(pget(3,0),camera())", "8 3 -4"},
      {"clip(1,2,3,4) clip(0,0,3,99,true) show(clip(''))", "1 2 3 6"},
      {"clip(1,2,3,4) cursor(5,6) cls() show(@0x5f26,clip())", "0 0 0 128 128"},
      {"cursor(5,6,7) show(cursor())", "5 6 7"},
      {"fillp(0x5a5a.6) show(@0x5f33,tostr(fillp(),true))", "6 0x5a5a.6000"},
      {"line(9) line(0,0) line(2,0) line(2,2,8) show(pget(1,0),pget(2,1))", "9 8"},
      {"circfill(9,9) show(pget(13,9),pget(14,9))", "6 0"},
      {"rrectfill(0,0,9,9,2,8) rrect(20,0,5,5) show(pget(0,0),pget(2,0),pget(20,0),pget(21,1))", "0 8 8 0"},
      {"poke(0x5f34,2) ovalfill(9,9,20,20,0x1807) rect(14,14,15,15,0x1803) "
       "show(pget(0,0),pget(13,13),pget(14,14))",
       "7 0 3"},
      {"pal(1,2) pal(3,130,1) show(pal(1,5),pal(3,3,1))", "2 130"},
      {"pal({7,'8',[0]=9,[16]=1,[20]=5,x=3}) show(peek(0x5f00,5))", "25 7 8 3 5"},
      {"pal({7},1) pal(1,2) pal(1) show(@0x5f01,@0x5f11)", "2 1"},
      {"pal(1,2) pal(1,2,2) palt(1,true) pal(nil) show(@0x5f01,@0x5f61)", "1 1"},
      {"show(palt(0,false),palt(0x4001),palt(),palt())", "true 0 16385 -32768"},
      {"sset(8,0,3) spr(1,0,0,nil,nil,true) spr(1,20,0,0.1) spr(1,30,0,0.125) "
       "show(pget(7,0),pget(20,0),pget(30,0))",
       "3 0 3"},
      {"color(4) sset(0,0) sspr(0,0,1,2,0,0,3) show(pget(2,0),pget(2,1))", "4 0"},
      {"sset(8,0,3) mset(127,63,1) camera(1016,504) map(0,0,0,0,nil,nil) show(pget(1016,504))", "3"},
      {"sset(8,0,3) mset(0,0,1) fset(1,2,true) mapdraw(0,0,0,0,1,1,3) map(0,0,8,0,1,1,6) "
       "show(pget(0,0),pget(8,0))",
       "0 3"},
      {"sset(10,0,3) mset(0,0,1) tline(0,0,7,0,0,0) tline(16) tline(0,1,7,1,0,0,2) show(pget(2,0),pget(1,1))",
       "3 3"},
      {"fset(9,0x81) fset(9,0,false) fset(9,8,true) show(fget(9),fget(9,7),fget(9,8),fget(-1))",
       "128 true false 0"},
      {"poke2(0x8000,-2,3.9) poke4(0x8004,1.5) show(peek(0x8000),$0x8004,peek2(0x8000,2))", "254 1.5 -2 3"},
      {"poke(9,5) poke(9) show(@9,select('#',peek(0,0)),select('#',peek4(0,32767)))", "0 0 32767"},
      {"memset(-1,7,2) memcpy(8,-1,3) memset(8,1,-1) show(peek(8,3))", "7 7 0"},
      {"show(print(12,-20,3))", "-12 9"},
      {"print('a',9) print() show(color(),@0x5f27)", "9 6"},
      {"local start=t() local x=print('a\\^2b\\^d1cd',0,0) show(x,flr((t()-start)*30+0.5))", "16 4"},
      {"coresume(cocreate(function() show(print('\\^1a',0,0)) end))", "4 6"},
      {"show(btn(),btn(9),btnp(0,8),btn(-1))", "0 false false false"},
  }));
  CAPTURE(row.code);
  CHECK(output_of(std::string(kShowValues) + row.code, 10) == row.shown + "\n");
}

TEST_CASE("btn and btnp reach all eight players, even after a reset") {
  CartRun run(std::string(kShowValues) +
              "function _update() reset() show(btn(),btnp(),btn(5,7),btnp(5,7)) end");
  const Input input{.buttons = {kLeft, kO, 0, 0, 0, 0, 0, kX}};
  CHECK(run.step(2, input) == "4097 4097 true true\n4097 0 true false\n");
}

TEST_CASE("a menu item's callback runs while the cart waits, and may rename its item") {
  CartRun run(R"(
    menuitem(2,"old",function(buttons) printh(buttons) menuitem(nil,"new") return buttons==2 end)
    function _update() printh("update") end)");
  std::string printed;
  for (const uint8_t button : {kPause, kDown, kRight, kX}) {
    printed += run.step(1, {.buttons = {button}});
    printed += run.step();
  }
  CHECK(printed == "update\n2\n112\nupdate\n");
  CHECK(run.console.machine().menu.items[1].view() == "new");
}

}  // namespace
}  // namespace hop8
