-- Holds Flycast at the end of every frame until the runner answers with a line of calls to make.
-- The mark shares standard output with the serial port, so the runner knows which frame printed what.
local finished = false

local function xdotool(verb, number)
  os.execute(string.format('"${DC_XDOTOOL:-xdotool}" %s %s </dev/null >&2', verb, number))
end
-- xdotool reads a single digit as that digit's key, so Escape's code needs its leading zero.
function key(code, is_down) xdotool(is_down and "keydown" or "keyup", string.format("%02d", code)) end
function button(number, is_down) xdotool(is_down and "mousedown" or "mouseup", number) end

-- Flycast takes a position in its window, in which the picture is centred.
function aim(player, x, y)
  local width, height = flycast.state.display.width, flycast.state.display.height
  local scale = math.min(width / 640, height / 480)
  flycast.input.setAbsCoordinates(player, math.floor(width / 2 + (x - 320) * scale), math.floor(height / 2 + (y - 240) * scale))
end

flycast_callbacks = {
  vblank = function()
    if finished then return end
    io.stdout:write("\255\0frame\0\254")
    io.stdout:flush()
    local calls = io.stdin:read("l")
    if calls then
      load(calls)()
    else
      finished = true
      flycast.emulator.exit()
    end
  end,
}
