-- the three zones: the shore at dusk, the caves, and the keep at night.
-- each shows the same 16 colours through a palette of its own: 1, 5 and 4 are
-- rock, 3 and 11 are grass, and 2, 13, 14 and 15 are the backdrop.

palettes={
 split"128,2,3,4,132,6,7,8,9,10,139,140,136,142,143,130",
 split"0,129,131,13,133,6,7,8,9,10,3,12,1,131,140,0",
 split"128,129,131,134,133,6,7,8,9,10,3,140,1,140,13,0"
}

function draw_backdrop()
 pal(palettes[zone],1)
 -- the water's ripples are its sprite's rows, turned a pixel at a time
 if t()*60%8<1 then
  for row=0x694,0x7d4,64 do poke4(row,$row<<>4) end
 end
 backdrops[zone]()
end

-- fills from y down to bottom, blending into what is above
function band(y,bottom,colour)
 for i,pattern in ipairs{0x7fdf.8,0x5f5f.8,0x5a5a.8,0x0a0a.8} do
  fillp(pattern)
  rectfill(0,y+i*2-10,127,y+i*2-9,colour)
 end
 fillp()
 rectfill(0,y,127,bottom,colour)
end

-- a skyline about y, filled as far as edge. it moves on from room to room.
function ridge(y,height,edge,colour,roughness)
 for x=0,126,2 do
  local along=(x+room_number*37+y*3)/97
  rectfill(x,y+sin(along)*height+abs(sin(along*3.3))*roughness,x+1,edge,colour)
 end
end

function clouds(y)
 for i=0,3 do
  spr(172+i%2*16,(i*53+room_number*29-t()*(1+i%3))%160-32,y+i*9,4,1)
 end
end

function stars(bottom)
 for i=1,26 do
  pset(i*i*37%128,i*i*i%61*bottom/61,(t()+i*.37)%3<.4 and 7 or 15)
 end
end

-- the sea from y down, glittering under a light at x
function sea(y,x,colour,glitter)
 rectfill(0,y,127,127,colour)
 for i=0,17 do
  local row,width=y+i*2+i*i\24,11-i/3+sin(t()*.3+i*.37)*4
  local middle,wave=x+sin(t()*.2+i*.29)*3,(i*47+t()*(2+i%3))%140-10
  line(middle-width,row,middle+width,row,i<4 and glitter or 14)
  line(wave,row,wave+3+i/3,row,13)
 end
end

function night_sky(horizon,moon_x)
 cls(0)
 band(22,horizon,2)
 band(horizon-24,horizon,13)
 stars(horizon-20)
 circfill(moon_x,18,7,7)
 circfill(moon_x+2,20,2,6)
 circfill(moon_x-3,17,1,6)
 pset(moon_x+2,14,6)
 clouds(32)
 sea(horizon,moon_x,2,6)
end

function dusk()
 cls(0)
 band(10,40,2)
 band(38,62,13)
 band(60,76,14)
 band(76,84,15)
 stars(26)
 -- the sun sets as she goes
 local sun_y=64+room_number*4
 circfill(48,sun_y,15,10)
 circfill(48,sun_y,13,7)
 clouds(30)
 sea(84,48,2,10)
 -- the dark lighthouse, far off on its rock
 ovalfill(92,77,140,91,0)
 rectfill(109,61,113,78,0)
 rectfill(108,62,114,62,0)
 rectfill(110,57,112,60,0)
 pset(111,56,0)
 rectfill(90,85,127,91,2)
end

function caves()
 cls(2)
 band(46,127,13)
 band(84,127,14)
 ridge(88,7,127,13,14)
 ridge(104,6,127,2,-18)
 ridge(46,8,0,2,-22)
end

function keep()
 night_sky(96,288-room_number*20)
end

backdrops={dusk,caves,keep}

-- petals on the shore, spores in the caves, rain at the keep
function draw_weather()
 for i=1,14 do
  local x,y,drift=i*i*23,i*37,t()%128*(2+i%3)
  if zone==3 then
   x,y=(x-drift*16)%128,(y+drift*48)%128
   line(x,y,x-1,y+3,15)
  else
   pset((x+sin(drift/16)*5-drift*(2-zone)*4)%128,(y+drift*(3-zone*2))%128,zone==1 and 15 or 12)
  end
 end
end

function draw_lamp(x,y,lit)
 if lit then pal{[2]=9,[13]=10,[14]=7,[15]=7} end
 spr(169,x,y,3,3)
 pal(as_drawn)
end
