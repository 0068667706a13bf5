local vector = {}
local function new(x) return setmetatable({x = x}, vector) end
local function x_of(v) return type(v) == "table" and v.x or v end
local pause = max
function vector.__add(a, b) pause() return new(x_of(a) + x_of(b)) end
function vector.__sub(a, b) pause() return x_of(a) - x_of(b) end
function vector.__mul(a, b) pause() return new(x_of(a) * x_of(b)) end
function vector.__unm(a) pause() return new(-a.x) end
function vector.__len(a) pause() return a.x end
function vector.__eq(a, b) pause() return a.x == b.x end
function vector.__lt(a, b) pause() return x_of(a) < x_of(b) end
function vector.__le(a, b) pause() return x_of(a) <= x_of(b) end
function vector.__index(a, key) pause() return key .. "?" end
function vector.__newindex(a, key, value) pause() rawset(a, key, value * 2) end

local function exercise()
  local a, b = new(2), new(3)
  show((a + b).x, (1 + a).x, a - 5, 5 - a, ("4" + a).x, (a * 0.5).x, (-a).x, #b)
  show(a == b, a == new(2), a ~= b, a < b, a >= b, a < 5, 5 <= a, a.y, a[1])
  a.y, a[1] = 4, 5
  a.y = 6
  show(a.y, a[1])
end
for _ = 1, 2 do exercise() end
pause = flip
exercise()
pause = yield
local routine, turns = cocreate(exercise), 0
while coresume(routine) do turns += 1 end
show(turns)

local heir = {found = "far"}
for _ = 1, 40 do heir = setmetatable({}, {__index = heir, __newindex = heir}) end
local late = {}
local plain = setmetatable({1, 2}, late)
for turn = 1, 4 do
  heir.found = turn
  plain.fresh = nil
  plain.fresh = turn
  show(heir.found, heir.missing, rawget(heir, "found"), #plain, plain == setmetatable({}, late), plain.fresh)
  if turn == 2 then
    late.__len, late.__eq, late.__newindex = function() return 9 end, function() return true end, {}
  end
end
