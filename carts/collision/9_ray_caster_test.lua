test("the middle ray ends on the wall ahead",function(t)
 angle=0
 t.eq({draw_column(63.5)},{88,52})
end)

test("a wall grows as the eye nears it",function(t)
 angle=0
 t.step(1)
 t.eq(pget(64,50),1)
 t.hold("up",80)
 t.eq(eye.x,86)
 t.ok(pget(64,50)~=1)
end)
