-- my platformer
-- arrows run, z jumps. reach the flag!

-- sprite flags, set in flags.txt
flag_solid,flag_plank,flag_slope,flag_spikes,flag_coin=0,1,2,3,4
-- sounds, in sound.p8
sfx_jump,sfx_coin,sfx_hurt,sfx_win=0,1,2,3
button_left,button_right,button_jump=0,1,4

-- how the player feels. speeds are in pixels a frame, at 60 frames a second.
run_speed=1.25
acceleration=.15
jump_speed=3.25
gravity=.19
fall_speed=3
-- a jump still works this many frames after running off a ledge...
coyote_frames=6
-- ...and one pressed this many frames before landing is remembered
buffer_frames=6

-- which tiles stop a body
world={solid=flag_solid,oneway=flag_plank,drawn=flag_slope}
map_width,map_height=48*8,16*8

function _init()
 -- btnp must not repeat, or a held button would jump again and again
 poke(0x5f5c,255)
 coins,won=0,false
 goal=objects_of("goal")[1]
 respawn()
end

-- the objects of one type in map.tmx
function objects_of(kind)
 local found={}
 for object in all(map_objects) do
  if object.type==kind then add(found,object) end
 end
 return found
end

function respawn()
 local start=objects_of("start")[1]
 -- the hitbox is 6 by 8 pixels and starts 1 pixel into the sprite.
 -- nudge slips the player round a corner that a jump only just clips.
 player={x=start.x,y=start.y,ox=1,w=6,h=8,dx=0,dy=0,nudge=2,coyote=0,buffer=0}
end

function run()
 local direction=tonum(btn(button_right))-tonum(btn(button_left))
 if direction~=0 then player.flipped=direction<0 end
 player.dx=mid(player.dx-acceleration,direction*run_speed,player.dx+acceleration)
end

function jump()
 player.coyote=player.ground and coyote_frames or max(player.coyote-1,0)
 player.buffer=btnp(button_jump) and buffer_frames or max(player.buffer-1,0)
 if player.buffer>0 and player.coyote>0 then
  player.dy,player.buffer,player.coyote=-jump_speed,0,0
  sfx(sfx_jump)
 end
 -- letting go early makes a lower jump
 local cut_short=player.dy<0 and not btn(button_jump)
 player.dy=min(player.dy+gravity*(cut_short and 3 or 1),fall_speed)
end

function hurt()
 sfx(sfx_hurt)
 respawn()
end

function touch_things()
 for cell in all(object_to_cells(player,flag_coin)) do
  mset(cell.column,cell.row,0)
  coins+=1
  sfx(sfx_coin)
 end
 if object_to_object(player.x,player.y,goal.x,goal.y) then
  won=true
  sfx(sfx_win)
 end
 -- only the player's middle is tested, so that brushing past is forgiven
 if object_to_tile(player.x+2,player.y+2,flag_spikes,3,2) or player.y>map_height then
  hurt()
 end
end

function _update60()
 if won then
  if btnp(button_jump) then
   reload() -- puts the coins back
   _init()
  end
  return
 end
 run()
 jump()
 -- walls, floors, slopes and planks. it sets player.ground too.
 object_move(player,world)
 player.x=mid(0,player.x,map_width-8)
 touch_things()
end

function player_sprite()
 if not player.ground then return 4 end
 return player.dx==0 and 1 or 2+t()*8%2
end

function _draw()
 cls(12)
 camera(mid(0,flr(player.x)-60,map_width-128),0)
 map()
 spr(goal.sprite,goal.x,goal.y)
 spr(player_sprite(),player.x,player.y,1,1,player.flipped)
 camera()
 spr(5,2,2)
 print(coins,12,4,7)
 if won then print("you made it! press z",24,40,7) end
end
