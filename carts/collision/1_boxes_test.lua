test("a wall stops the hero flush",function(t)
 t.hold("right",60)
 t.eq(hero.x,56)
 t.ok(bumped)
end)

test("water halves the speed",function(t)
 hero.x,hero.y=80,72
 t.hold("right",10)
 t.eq(hero.x,85)
end)

test("a gem is taken at the first shared pixel",function(t)
 hero.x,hero.y=103,32
 t.hold("left",1)
 t.eq(#gems,3)
 t.hold("left",1)
 t.eq(#gems,2)
end)
