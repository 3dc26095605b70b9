-- Operators that know which shots are neighbours, and when they play.
---@class moonreel.Scores
local Scores = require("moonreel.scores.class")
local options = require("moonreel.util.options")
local rank = require("moonreel.native.rank")
local trace = require("moonreel.scores.origin").trace

---The same scores over a collection's shots, matched by id, so that a run read from a file gains
---videos and times. Ids that the collection lacks are dropped.
---@param target any A collection, or an item set.
---@return moonreel.Scores
function Scores:over(target)
  options.expect("over", "the collection", target, "Collection|Items")
  return rank.project(self, getmetatable(target) == "moonreel.Items" and target or target:items())
end

local REACH = { "integer", min = 0, max = 1000 }
local SPREAD =
  { decay = { "number", min = 0, max = 1, default = 0.5 }, before = REACH, after = REACH }

---@class moonreel.SpreadOptions
---@field decay? number What is left of a score after each step (default 0.5).
---@field before? integer How many earlier shots it reaches, if not `shots`.
---@field after? integer How many later shots.

---Lets each score reach the neighbouring shots of its video, fading at each step. A shot keeps
---the highest score that reaches it.
---@param shots? integer How far, on each side (default 1).
---@param opts? moonreel.SpreadOptions
---@return moonreel.Scores
function Scores:spread(shots, opts)
  shots = options.value("spread", "the number of shots", shots, REACH) or 1
  opts = options.check("spread", opts, SPREAD)
  local floor = rank.floor(self)
  return trace(
    rank.spread(self, opts.before or shots, opts.after or shots, opts.decay, floor),
    self
  )
end

---@param where string
---@param scores moonreel.Scores
---@param other moonreel.Scores
---@param seconds number
---@return moonreel.Scores
local function times_best_nearby(where, scores, other, seconds)
  options.expect(where, "the other scores", other, "Scores")
  options.value(where, "seconds", seconds, { "number", min = 0, required = true })
  local on_same_shots = rank.project(other, scores:items())
  return scores * trace(rank.best_nearby(on_same_shots, seconds, where == "preceded_by"), other)
end

---Each shot's score, times the best score that `other` gives a later shot of the same video that
---starts within `seconds` of its end. Shots with no such follower are absent.
---@param other moonreel.Scores
---@param seconds number
---@return moonreel.Scores
function Scores:followed_by(other, seconds)
  return times_best_nearby("followed_by", self, other, seconds)
end

---Like `followed_by`, for earlier shots that end within `seconds` of the shot's start.
---@param other moonreel.Scores
---@param seconds number
---@return moonreel.Scores
function Scores:preceded_by(other, seconds)
  return times_best_nearby("preceded_by", self, other, seconds)
end

---Keeps the best shots of each video.
---@param count integer
---@return moonreel.Scores
function Scores:per_video(count)
  count = options.value("per_video", "the count", count, { "integer", min = 0, required = true })
  return trace(rank.per_video(self, count), self)
end

local POOL = { "string", default = "max", choices = { "max", "mean", "min", "sum" } }

---Gives every shot of a video the pooled score of the video's scored shots.
---@param pool? "max"|"mean"|"min"|"sum" Default "max".
---@return moonreel.Scores
function Scores:pool_videos(pool)
  return trace(rank.pool_videos(self, options.value("pool_videos", "pool", pool, POOL)), self)
end
