test("the ferry carries the hero over the pit",function(t)
 hero.x=36
 t.step(80)
 t.eq(hero.x,76)
 t.ok(hero.ground==ferry)
end)

test("the hoist lifts the hero, who can drop through it",function(t)
 hero.x,hero.y=106,88
 t.step(100)
 t.eq(hero.y,38)
 t.hold("down",60)
 t.eq(hero.y,96)
end)

test("a ledge is entered from below",function(t)
 t.step(1)
 t.press("o")
 t.step(40)
 t.eq(hero.y,72)
end)

test("the press crushes",function(t)
 hero.x,hero.y=52,40
 t.step(48)
 t.eq(mishaps,1)
end)
