-- Holds Flycast at the end of every frame until the runner answers with a line of calls to make.
-- The mark shares standard output with the serial port, so the runner knows which frame printed what.
local finished = false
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
