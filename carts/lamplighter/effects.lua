-- particles, light, outlines and the wipe between screens. none of it
-- changes the play.

shake,wipe_size=0,0

function update_effects()
 shake=max(shake-.4)
 for speck in all(particles) do
  speck.x+=speck.dx
  speck.y+=speck.dy
  speck.dx*=.92
  speck.dy*=.92
  speck.life-=1
  if speck.life<0 then del(particles,speck) end
 end
 update_wipe()
end

-- specks fly out from an 8x8 thing, in colours such as "7,8"
function burst(from,count,colours)
 colours=split(colours)
 for i=1,count do
  local turn,speed=i/count+rnd(.1),.8+rnd(.9)
  add(particles,{
   x=from.x+4,y=from.y+4,dx=cos(turn)*speed,dy=sin(turn)*speed,
   life=16+rnd(14),colour=colours[i%#colours+1]
  })
 end
end

-- dust at the player's feet
function puff(count)
 for i=1,count do
  add(particles,{x=player.x+4,y=player.y+7,dx=rnd(1.6)-.8,dy=-rnd(.3),life=8+rnd(10),colour=6})
 end
end

function draw_particles()
 for speck in all(particles) do
  circfill(speck.x,speck.y,speck.life/13,speck.colour)
 end
end

function glow(x,y,radius)
 radius+=sin(t()*.7+x/50)*1.2
 fillp(0x7fdf.8)
 circfill(x,y,radius+4,9)
 fillp(0x5f5f.8)
 circfill(x,y,radius-2,9)
 fillp(▒)
 circfill(x,y,radius/2,9)
 fillp()
end

-- a fan of light from x,y, pointing at "turn"
function beam(x,y,turn,length)
 fillp(▒)
 for spread=-.02,.02,.001 do
  line(x,y,x+cos(turn+spread)*length,y+sin(turn+spread)*length,abs(spread)<.008 and 7 or 10)
 end
 fillp()
end

-- calls draw(x,y) four times in the darkest colour, then once as it is
all_dark=split"0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"
as_drawn=split"1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
function outlined(draw)
 pal(all_dark)
 draw(-1,0)
 draw(1,0)
 draw(0,-1)
 draw(0,1)
 pal(as_drawn)
 draw(0,0)
end

-- outlined text, centred unless x is given
function label(text,y,colour,x)
 x=x or 64-#text*2
 for i=0,8 do
  print(text,x+i%3-1,y+i\3-1,0)
 end
 print(text,x,y,colour)
end

-- covers the screen after "delay" frames, calls action, and uncovers it.
-- the play stands still until the action.
function wipe(action,delay)
 wipe_action,wipe_delay=wipe_action or action,delay or 0
end

function update_wipe()
 if not wipe_action then
  wipe_size=max(wipe_size-1.5)
 elseif wipe_delay>0 then
  wipe_delay-=1
 elseif wipe_size<20 then
  wipe_size+=1.5
 else
  wipe_action()
  wipe_action=nil
 end
end

function draw_wipe()
 if wipe_size==0 then return end
 for x=8,120,16 do
  local radius=wipe_size-(wipe_action and x or 128-x)/16
  for y=8,120,16 do
   circfill(x,y,radius,0)
  end
 end
end
