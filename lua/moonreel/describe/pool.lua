-- The names of IBM's pool of global features: every descriptor in every layout.
local pool = {}

-- The first six are the paper's.
pool.descriptors = {
  "color-histogram",
  "color-correlogram",
  "color-moments",
  "wavelet-texture",
  "edge-histogram",
  "thumbnail",
  "gabor-texture",
  "weibull-edges",
  "binary-patterns",
  "co-occurrence",
  "gradient-histogram",
  "lab-histogram",
  "grey-histogram",
}

pool.layouts = {
  "global",
  "center",
  "cross",
  "grid",
  "horizontal-parts",
  "horizontal-center",
  "vertical-parts",
  "vertical-center",
}

---@type table<string, moonreel.OptionRule>
pool.rules = {
  descriptor = { "string", required = true, choices = pool.descriptors },
  layout = { "string", default = "global", choices = pool.layouts },
}

---@type string[] Such as "color-moments-grid".
pool.names = {}

---@type table<string, moonreel.GlobalRequest>
pool.by_name = {}

for _, descriptor in ipairs(pool.descriptors) do
  for _, layout in ipairs(pool.layouts) do
    local name = descriptor .. "-" .. layout
    pool.names[#pool.names + 1] = name
    pool.by_name[name] = { descriptor = descriptor, layout = layout }
  end
end

return pool
