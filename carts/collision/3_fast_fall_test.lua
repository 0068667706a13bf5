test("the whole move stops short, and steps land flush",function(t)
 t.step(20)
 t.eq(short.y,72)
 t.eq(flush.y,80)
end)

test("only the whole move goes through the ledge",function(t)
 speed=24
 t.press("o")
 t.step(10)
 t.ok(short.y>88)
 t.eq(flush.y,80)
end)
