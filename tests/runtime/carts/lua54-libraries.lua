--!lua54
-- The expected output is that of the stock lua5.4, run with -e "printh=print".
local function show(...)
  local parts = table.pack(...)
  for index = 1, parts.n do parts[index] = tostring(parts[index]) end
  printh(table.concat(parts, " "))
end
local function failure(...) return (tostring(select(2, pcall(...))):gsub("^[^:]*:%d+: ", "")) end

-- Numbers
show(7 // 2, 7 / 2, -7 % 3, 2 ^ 10, 1e100, 100000 * 100000, 0.1 + 0.2, 3 | 4, 1 << 62, ~0, 5 // 0.0, 3.0)
show(math.maxinteger + 1 == math.mininteger, math.type(1), math.type(1.0), math.tointeger(3.0), "10" + 5, 1 .. 2)
show(math.floor(-3.5), math.ceil(3.2), math.max(1, 2.5, 2), math.fmod(-7, 3), math.sqrt(16), math.pi, math.huge)
show(tonumber("0x10"), tonumber("z", 36), tonumber("1e3"), tonumber("x"), -2 ^ 2, 2 ^ -1, not 1 == 2)
show(failure(function() return 1 // 0 end), failure(function() return 0.1 < {} end))
for index = 40000, 40001 do show(index) end
for fraction = 0, 0.2, 0.1 do show(fraction) end

-- Errors
show(pcall(function(...) return ... end, 1, nil, 3))
show(select("#", pcall(error)), select(2, pcall(error, {7}))[1], pcall(error, "plain", 0))
show(xpcall(function(a) error(a, 0) end, function(cause) return "handled " .. cause end, "this"))
show(failure(function() local player; return player.x end), failure(assert, false), failure(assert, nil, "why"))
show(failure(string.rep), failure(setmetatable({}, {__call = function() error("called") end})))
do
  local first <close> = setmetatable({}, {__close = function() show("closed second") end})
  local second <close> = setmetatable({}, {__close = function() show("closed first") end})
  local limit <const> = 3
  show(limit, first ~= second)
end
show(setmetatable({}, {__tostring = function() return "named" end}), getmetatable("").__index == string, _VERSION)

-- Strings
show(("%5.2f|%-4d|%s|%q|%x|%%|%s"):format(3.14159, 42, nil, "a\0", 255, 1.0), ("ab"):rep(3, "-"), ("Ab"):upper())
show(("hello"):sub(-3), ("hello"):reverse(), string.char(104, 105), ("hi"):byte(1, -1))
show(string.unpack("<i2z", string.pack("<i2z", -2, "hi")))
show(utf8.len("\u{e9}a"), utf8.codepoint("\u{20ac}"), #utf8.char(0x20ac), utf8.offset("\u{e9}a", 2))
for at, point in utf8.codes("\u{e9}a") do show(at, point) end
show(("a.b"):find(".", 1, true))
show(("key = value"):match("^(%w+)%s*=%s*()(%w+)$"))
show(("f(a(b))c"):match("%b()"), ("THE (quick) fox"):find("%f[%a]%l+"))
show(("hello world"):gsub("(%w)(%w*)", "%2%1%%"))
show(("abc"):gsub("", "-"))
show(("$a $b $c"):gsub("%$(%w)", {a = 1, b = false}))
show(("1 2 3"):gsub("%d", function(digit) return digit * 2 end, 2))
for key, value in ("a=1, b=2"):gmatch("(%w+)=(%w+)") do show(key, value) end
show(failure(string.find, "a", "[a"), failure(string.gsub, "a", "a", "%2"):sub(1, 24), failure(string.match, "a", "(a"))

-- Tables
local list = {5, 3, 9}
table.insert(list, 1)
table.insert(list, 1, 7)
show(table.remove(list, 2), table.remove({}), table.concat(list, ","), table.unpack(list, 2, 3))
table.sort(list)
show(table.concat(table.move(list, 1, 3, 2), ","))
table.sort(list, function(a, b) return a > b end)
show(table.concat(list, ",", 2), failure(table.sort, {1, "x", {}}):sub(1, 18), failure(table.concat, {{}}))
show(failure(table.insert, {}, 5, 1):match("%(.*"), select(-1, 1, 2), rawlen(list), next({}))
local long, total = {}, 0
for index = 1, 40000 do long[index] = index * 7919 % 40000 end
table.sort(long)
for index, value in ipairs(long) do total = total + (value == index - 1 and 1 or 0) end
show(#long, total)

-- Coroutines
local counter = coroutine.wrap(function(a) return select(2, pcall(coroutine.yield, a + 1)), "end" end)
show(counter(1), counter("through pcall"))
show(failure(counter), select(2, coroutine.running()), coroutine.isyieldable(), failure(coroutine.yield))
local thread = coroutine.create(function()
  local _ <close> = setmetatable({}, {__close = function() show("closing") end})
  coroutine.yield(coroutine.isyieldable(), coroutine.status((coroutine.running())))
end)
show(coroutine.resume(thread))
show(coroutine.close(thread), coroutine.status(thread), coroutine.resume(thread))
show(coroutine.resume(coroutine.create(function() error("bare", 0) end)))
show(pcall(coroutine.wrap(function()
  local _ <close> = setmetatable({}, {__close = function(_, cause) show("saw", cause) end})
  error(12)
end)))
