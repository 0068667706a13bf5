-- The heap is large enough to be collected in steps, so old objects are given new ones in mid-cycle.
local old, readers, writers = {}, {}, {}
for index = 1, 30000 do old[index] = {kept = {0}, {0}} end
for index = 1, 50 do
  local held = {0}
  readers[index], writers[index] = function() return held[1] end, function(value) held = value end
end
for turn = 1, 8 do
  for index, holder in ipairs(old) do
    holder.kept, holder[1] = {turn}, {turn}
    holder["k" .. turn % 2] = nil
    if turn % 2 == 0 then holder.k1 = {turn} else holder.k0 = {turn} end
    if index % 100 == 0 then writers[index \ 100 % 50 + 1]({turn}) end
    local fresh = {turn}
    holder.read = function() return fresh[1] end
  end
  local right = 0
  for holder in all(old) do
    local named = holder.k0 or holder.k1
    if holder.kept[1] + holder[1][1] + named[1] + holder.read() == 4 * turn then right += 1 end
  end
  for read in all(readers) do if read() == turn then right += 1 end end
  show(right)
  flip()
end
