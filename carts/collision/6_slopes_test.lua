test("the hero walks over a hill without leaving the ground",function(t)
 t.step(1)
 t.always(function() return hero.ground and not hero.wall end)
 t.hold("right",60)
 t.eq({hero.x,hero.y},{64,84})
end)

test("the tuft has the shape of its mask",function(t)
 hero.x,hero.y=71,60
 t.wait(function() return hero.ground end,60)
 t.eq({hero.ground,hero.y},{13,84})
end)
