-- Builds queries from concept scores with arithmetic, masks and the operators that know time.
-- moonreel run examples/score-algebra.lua build/demo
local mr = require("moonreel")

local folder = assert(arg[1], "give the folder that scripts/demo made")
local c <close> = mr.open(folder .. "/demo.reel")
local car, desert, balloon = c:concept("car"), c:concept("desert"), c:concept("balloon")

print("A car in the desert, one shot a video")
print((car * desert):per_video(1):top(5))

print("\nA car anywhere else")
print(car:where(desert:lt(0.5)):top(5))

print("\nA car, then a balloon within ten seconds")
print(car:followed_by(balloon, 10):top(5))

print("\nA balloon that is seen, or mentioned close by")
local mentioned = c:transcript("balloon"):minmax():spread(1):named("mentioned")
local either = 0.7 * balloon + 0.3 * mentioned
print(either:top(5))
print(either:explain(1))
