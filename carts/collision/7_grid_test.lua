test("a jump breaks the brick overhead",function(t)
 t.step(1)
 t.hold("o",12)
 t.eq(world.grid[6][2],0)
 t.eq(world.grid[6][3],brick)
end)

test("a shelf lets the hero up and then holds",function(t)
 hero.x,hero.y,hero.dy=60,70,-3
 t.step(40)
 t.eq({hero.y,hero.ground},{52,shelf})
end)

test("the grid's edge is a wall",function(t)
 t.hold("left",30)
 t.eq({hero.x,hero.wall},{0,-1})
end)
