local long = ""
for _ = 1, 50 do long ..= "x" end
local values = {0, -1, 1, 0.5, 32767, -32768, "1", "0.5", "a", long, sub(long, 1) .. "", true, false, {}, cls, all}
local function try(action, ...) show(coresume(cocreate(action), ...)) end
for first = 0, #values do
  local a = values[first]
  show(a == nil, a == 1, a == 0.5, a == "a", a == true, not a, a and 1, a or 2, flr(a), min(a, 1))
  show(a == "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx")
  try(function() return -a, a + 1, 2 - a, a * a, a \ 1, a % 3, a >> 1, a >>> 3, ~a end)
  try(function() return #a end)
  try(function() return a.x, a[1] end)
  try(function() a.x = 1 a[a] = 2 return a.x end)
  try(function() local t = {} t[a] = 1 return t[a], t[1], t[0] end)
  try(function() return a < 1, a >= 0.5 end)
  try(function() return a() end)
  for second = 0, #values do
    local b = values[second]
    show(a == b)
    try(function(x, y) return x + y, x / y, x & y end, a, b)
    try(function(x, y) return x < y, x <= y end, a, b)
    try(function(x, y)
      local turns, last = 0
      for value = x, 2, y do
        turns, last = turns + 1, value
        if turns == 5 then break end
      end
      return turns, last
    end, a, b)
  end
end

-- The interpreter takes over in the middle of loops, and of tangled gotos.
local callable, sum = setmetatable({}, {__call = function(_, x) return x end}), 0
for down = 9, 1, -4 do for up = 1, 3 do sum += callable(down) * up flip() end end
local item, turns = 1, 0
::first:: turns += 1
if turns % 3 == 0 then goto third end
::second:: show(item, sum)
if turns < 5 then goto first end
::third:: item = turns % 2 == 0 and 2 or "text"
turns += 1
if turns < 9 then goto second end
