-- The parts of the API that call back into cart code, and so must be able to yield.
-- It runs once for each console, in standard Lua, and adds them to `api`.
local api, begin_loop = ...
local flip, set_menu_item = api.flip, api.menuitem

local function nothing() end

-- An item stays current until the next call, so deleting it meanwhile skips nothing.
function api.all(list)
  if not list or #list == 0 then return nothing end
  local index, last = 1, nil
  return function()
    local item = list[index]
    if item == last then
      index = index + 1
      item = list[index]
    end
    while item == nil and index < #list do
      index = index + 1
      item = list[index]
    end
    last = item
    return item
  end
end

function api.foreach(list, action)
  if not list or #list == 0 then return end
  local index, item = 1, list[1]
  while true do
    if item == nil then
      while item == nil and index < #list do
        index = index + 1
        item = list[index]
      end
      if item == nil then return end
    end
    action(item)
    local last = item
    item = list[index]
    if item == last then
      index = index + 1
      item = list[index]
    end
  end
end

local menu_callbacks = {}

function api.menuitem(index, label, callback)
  local number = set_menu_item(index, label)
  if number and (index or callback) then menu_callbacks[number] = callback end
end

local private = {}

function private.run_menu_item(number, buttons)
  local callback = menu_callbacks[number]
  return callback and callback(buttons)
end

-- `callbacks` looks up the cart's _init, _update, _update60 and _draw, which may change at any time.
function private.run_cart(prepare, main, callbacks)
  menu_callbacks = {}
  prepare()
  main()
  local _init = callbacks()
  if _init then _init() end
  local _, _update, _update60, _draw = callbacks()
  if not (_update or _update60 or _draw) then return end
  local is_60 = _update60 ~= nil
  begin_loop(is_60 and 60 or 30)
  while true do
    _, _update, _update60 = callbacks()
    if _update60 and (is_60 or not _update) then
      _update60()
    elseif _update then
      _update()
    end
    _, _, _, _draw = callbacks()
    if _draw then _draw() end
    flip()
  end
end

return private
