--!lua54
-- Random patterns on random subjects. The expected digests are those of the stock lua5.4, run with -e "printh=print".
local state = 1
local function below(limit)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % limit
end

local function drawn(pieces, most)
  local text = ""
  for _ = 1, below(most + 1) do text = text .. pieces[below(#pieces) + 1] end
  return text
end

local items = {
  "a", "a", "b", ".", ".", "%a", "%d", "%s", "%W", "%p", "%u", "%X", "%c", "%g", "%l", "[ab]", "[^a]", "[a-c1]", "[%d(]",
  "[]]", "[a-]", "*", "*", "+", "+", "-", "?", "(a*)", "(.)", "(.-)", "()", "(", ")", "%1", "%b()", "%f[%w]", "^", "$", "%(",
  "%", "[", "\0",
}
local characters = {"a", "a", "a", "b", "b", "C", "1", " ", "(", ")", "]", "-", "\0", "\xe9"}
local replacements = {"<%0>", "%1", "%%", "%2", {a = "A", b = false}, function(first) return first == "a" and 7 end}

local digest = 0
local function record(succeeded, ...)
  for index = 1, succeeded and select("#", ...) or 0 do
    local text = tostring((select(index, ...)))
    for at = 1, #text do digest = digest * 31 + text:byte(at) end
    digest = digest * 31
  end
  digest = digest * 31 + (succeeded and 1 or 2)
end

local function record_matches(...)
  for first, second in string.gmatch(...) do record(true, first, second) end
end

for round = 1, 20000 do
  local pattern, subject, start = drawn(items, 4), drawn(characters, 8), below(3) == 0 and below(20) - 10 or nil
  record(pcall(string.find, subject, pattern, start, below(8) == 0))
  record(pcall(string.match, subject, pattern, start))
  record(pcall(record_matches, subject, pattern, start))
  record(pcall(string.gsub, subject, pattern, replacements[below(#replacements) + 1], start))
  if round % 2000 == 0 then printh(tostring(digest)) end
end
