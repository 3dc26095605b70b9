local helper = require("spec.support.scores")
local mr = require("moonreel")
local support = require("spec.support")

-- Calls `check` on random videos, whose shots last one to three seconds.
local function for_random_shots(check)
  local random = mr.random(5)
  for round = 0, 40 do
    local shots = { ids = {}, video = {}, start = {}, stop = {} }
    for shot = 1, round + 1 do
      local continues = shot > 1 and random:integer(6) > 1
      shots.ids[shot] = "s" .. shot
      shots.video[shot] = continues and shots.video[shot - 1] or shot
      shots.start[shot] = continues and shots.stop[shot - 1] or 0
      shots.stop[shot] = shots.start[shot] + random:integer(3)
    end
    local items = mr.scores.items(shots)
    local function source()
      local by_id = helper.random_table(random, items)
      local scores = helper.stored(random, items, by_id)
      return by_id, scores:items() == items and scores or scores:over(items)
    end
    check(shots, source, round)
  end
end

-- For each shot, `pool` of what `value(shot, other, score)` gives the scored shots of its video.
local function over_video(shots, by_id, value, pool)
  local result = {}
  for shot, id in ipairs(shots.ids) do
    local values = {}
    for other, other_id in ipairs(shots.ids) do
      if by_id[other_id] and shots.video[other] == shots.video[shot] then
        values[#values + 1] = value(shot, other, by_id[other_id]) or nil
      end
    end
    result[id] = #values > 0 and (pool or math.max)(table.unpack(values)) or nil
  end
  return result
end

local function sum(first, ...)
  return first and first + sum(...) or 0
end

describe("the operators that know time", function()
  it("spread a score within its video, fading towards what absence is worth", function()
    for_random_shots(function(shots, source, round)
      local by_id, scores = source()
      local before, after, floor = round % 3, round % 4, math.min(0, scores:range() or 0)
      local expected = over_video(shots, by_id, function(shot, other, score)
        local reaches = shot >= other - before and shot <= other + after
        return reaches and floor + (score - floor) * 0.6 ^ math.abs(shot - other)
      end)
      helper.assert_scores(expected, scores:spread(after, { before = before, decay = 0.6 }))
    end)
  end)

  it("find A followed, or preceded, by B within some seconds", function()
    for_random_shots(function(shots, source, round)
      local a, a_scores = source()
      local b, b_scores = source()
      for method, forwards in pairs { followed_by = true, preceded_by = false } do
        local expected = over_video(shots, b, function(shot, other, score)
          local first, second = forwards and shot or other, forwards and other or shot
          return second > first and shots.start[second] - shots.stop[first] <= round % 5 and score
        end)
        for id, best in pairs(expected) do
          expected[id] = a[id] and a[id] * best
        end
        helper.assert_scores(expected, a_scores[method](a_scores, b_scores, round % 5))
      end
    end)
  end)

  it("keep the best shots of each video", function()
    for_random_shots(function(shots, source, round)
      local by_id, scores = source()
      local expected, seen = {}, {}
      for _, id in ipairs(helper.sorted_ids(by_id)) do
        local video = shots.video[tonumber(id:sub(2))]
        seen[video] = (seen[video] or 0) + 1
        expected[id] = seen[video] <= round % 4 and by_id[id] or nil
      end
      helper.assert_scores(expected, scores:per_video(round % 4))
    end)
  end)

  it("pool by video", function()
    local pools = { max = math.max, min = math.min, sum = sum }
    function pools.mean(...)
      return sum(...) / select("#", ...)
    end
    for_random_shots(function(shots, source)
      local by_id, scores = source()
      for name, pool in pairs(pools) do
        local expected = over_video(shots, by_id, function(_, _, score)
          return score
        end, pool)
        helper.assert_scores(expected, scores:pool_videos(name))
      end
    end)
  end)

  it("say how to give videos to scores that have none", function()
    local scores = mr.scores.from_table { a = 1 }
    support.raises("s:over(collection)", scores.spread, scores)
    support.raises("s:over(collection)", scores.per_video, scores, 1)
    support.raises("s:over(collection)", scores.followed_by, scores, scores, 1)
  end)
end)
