-- Sequential forward selection over the kernel library (MediaMill 2.6). For each concept, the
-- kernel that raises an SVM's cross-validated AP most is added, for as long as one does.
local svm = require("moonreel.learn.svm")
local tables = require("moonreel.util.tables")
local tuning = require("moonreel.learn.tuning")

local forward = {}

forward.options = tables.merge(svm.options, {
  gain = { "number", default = 0.001, min = 0, max = 1 }, -- the least rise in AP worth a kernel
})

forward.bytes_a_pair = svm.bytes_a_pair

---Validates each kernel once, for all the concepts that want it. The earlier wins a tie.
---@param problem moonreel.Problem
---@param wanted table<integer, moonreel.KernelSpec[]> By concept.
---@param costs number[]
---@param opts table
---@return table<integer, moonreel.SvmSetting> best By concept.
local function try(problem, wanted, costs, opts)
  local trials, by_key, best = {}, {}, {}
  for _, c in ipairs(tables.keys(wanted)) do
    for _, kernel in ipairs(wanted[c]) do
      local key = table.concat(kernel.channels, " ") .. "/" .. kernel.gamma
      if not by_key[key] then
        by_key[key] = { kernel = kernel, concepts = {}, settings = {} }
        trials[#trials + 1] = by_key[key]
      end
      table.insert(by_key[key].concepts, c)
      best[c] = best[c] or {}
      table.insert(best[c], by_key[key])
    end
  end
  for _, trial in ipairs(trials) do
    for _, settings in ipairs(svm.validate(problem, trial.kernel, costs, opts, trial.concepts)) do
      for index, setting in ipairs(settings) do
        local other = trial.settings[trial.concepts[index]]
        trial.settings[trial.concepts[index]] = other and other.ap >= setting.ap and other
          or setting
      end
    end
  end
  for c, own in pairs(best) do
    best[c] = own[1].settings[c]
    for _, trial in ipairs(own) do
      if trial.settings[c].ap > best[c].ap then best[c] = trial.settings[c] end
    end
  end
  return best
end

---@param chosen integer[]
---@param count integer Of the library's kernels.
---@param gamma number
---@return moonreel.KernelSpec[]
local function extensions(chosen, count, gamma)
  local taken, kernels = tables.invert(chosen), {}
  for channel = 1, count do
    local channels = not taken[channel] and tables.keys(tables.merge(taken, { [channel] = true }))
    kernels[#kernels + 1] = channels and { channels = channels, gamma = gamma } or nil
  end
  return kernels
end

---Kernels are chosen at the first cost and width; the chosen set is then tuned like any SVM.
---@param problem moonreel.Problem
---@param opts table
---@return moonreel.Expansion
---@return moonreel.Matrix?
function forward.fit(problem, opts)
  local costs, gammas = tuning.candidates(opts, "cost"), tuning.candidates(opts, "gamma")
  local count, best, wanted = #problem.channels, {}, {}
  for c = 1, problem.labels:cols() do
    wanted[c] = extensions({}, count, gammas[1])
  end
  while next(wanted) do
    for c, setting in pairs(try(problem, wanted, { costs[1] }, opts)) do
      local better = not best[c] or setting.ap > best[c].ap + opts.gain
      best[c] = better and setting or best[c]
      local more = better and #setting.kernel.channels < count
      wanted[c] = more and extensions(setting.kernel.channels, count, gammas[1]) or nil
    end
  end
  for c, setting in ipairs(best) do
    wanted[c] = tables.map(gammas, function(gamma)
      return { channels = setting.kernel.channels, gamma = gamma }
    end)
  end
  local state, held_out = svm.train(problem, try(problem, wanted, costs, opts), opts)
  state.selected = tables.map(best, function(setting)
    return tables.map(setting.kernel.channels, function(channel)
      return problem.channels[channel].name
    end)
  end)
  return state, held_out
end

---@param state table
---@param concept integer
---@return string
function forward.describe(state, concept)
  return table.concat(state.selected[concept], " + ") .. ", " .. svm.describe(state, concept)
end

return forward
