-- 200 shots in 20 videos. Shot N is of class N % 5, and only N % 5 == 0 is a dog that barks.
local invented = require("spec.support.invented")
local tables = require("moonreel.util.tables")

local fixture = {}

function fixture.dog(position)
  return position % 5 == 0 and 0.9 + position / 4000 or position / 4000
end

function fixture.night(position)
  return position <= 50 and 0.8 or 0.1
end

function fixture.collection(rows)
  local c = invented.collection(20, 10)
  c:import_feature("x", rows or invented.clusters(200, 32, 5, 0.6))
  invented.concepts(c, { dog = fixture.dog, night = fixture.night })
  invented.speech(c, function(position)
    return position % 5 == 0 and "barking loudly" or position == 101 and "piano music" or "talk"
  end)
  return c
end

function fixture.ids(first, last, step)
  local list = {}
  for position = first, last, step or 1 do
    list[#list + 1] = "s" .. position
  end
  return list
end

function fixture.read(s, thread, opts)
  return tables.pluck(s:thread(thread, tables.merge({ count = 1000 }, opts)).shots, "id")
end

function fixture.sorted(ids)
  return tables.keys(tables.invert(ids))
end

function fixture.position(id)
  return tonumber(id:sub(2))
end

return fixture
