local function none() end
local function pair(a, b) return a, b end
local function many(...) return select("#", ...), ... end
local function tail(n, ...) if n == 0 then return many(...) end return tail(n - 1, n, ...) end
local function down(n) if n == 0 then return "bottom" end return down(n - 1) end
local function deep(n) if n == 0 then return 0 end return 1 + deep(n - 1) end
local function named(a, b, ...) local c, d = ... return a, b, c, d, #{...} end
local function floor(x) return tostr(x) end
local function six() return 1, 2, 3, 4, 5, 6 end
local callable = setmetatable({}, {__call = function(self, a) return a + 1, self end})
local function counter(from)
  return function(step) from += step return from end, function() return from end
end
local function upto(limit, last) if last < limit then return last + 1, last * 2 end end

for turn = 1, 3 do
  local a, b, c = none()
  show(a, b, c, (none()), none())
  a, b, c = pair(turn)
  show(a, b, c, pair(1, 2, 3))
  show(many()) show(many(nil, nil)) show(tail(4)) show(down(20000), deep(5000))
  show(named()) show(named(1, 2, 3)) show(named(six())) show(floor(turn), six())
  show((callable(turn)), #{six()}, #{0, six()}, #{x = 1, six()}, unpack({six()}, 2, 4))
  local bump, read = counter(turn)
  show(bump(0.5), bump("2"), read())
  local kept = {}
  for index = 1, 3 do
    local own = index * turn
    kept[index] = function() own += 1 return own + index end
    own += 10
  end
  show(kept[1](), kept[1](), kept[3]())
  for index, doubled in upto, 2, 0 do show(index, doubled) end
  for key, value in next, {5, x = 6} do show(key, value) end
  local changed = 1
  local function spoil() changed = {} end
  changed += 1
  spoil()
  show(changed, stat(0))
end
