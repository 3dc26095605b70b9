-- The families of measures, in the order in which trec_eval and sample_eval print them.

---@class moonreel.MeasureFamily
---@field [1] string The name that is printed.
---@field [2] string? The formula in csrc/eval.
---@field takes? "cutoffs"|"fractions"|"numbers"|"gains" A cutoff or fraction makes a measure each.
---@field defaults? number[]
---@field label? string Formats the name with one cutoff or fraction.
---@field summary? "sum"|"geometric"|"pool"|"none" How topics are combined, if not by their mean.
---@field summary_only? boolean
---@field whole? boolean Printed without decimals.

local CUTOFFS = { 5, 10, 15, 20, 30, 100, 200, 500, 1000 }
local TENTHS = { 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1 }
local MULTIPLES = { 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2 }

local catalogue = {}

---@type moonreel.MeasureFamily[]
catalogue.families = {
  { "runid", summary_only = true },
  { "num_q", summary_only = true, whole = true },
  { "num_ret", "retrieved", summary = "sum", whole = true },
  { "num_rel", "relevant", summary = "sum", whole = true },
  { "num_rel_ret", "found", summary = "sum", whole = true },
  { "map", "average_precision" },
  { "gm_map", "average_precision", summary = "geometric", summary_only = true },
  { "Rprec", "r_precision" },
  { "bpref", "bpref" },
  { "recip_rank", "reciprocal_rank", takes = "cutoffs" },
  { "iprec_at_recall", "interpolated_precision", takes = "fractions", defaults = TENTHS },
  { "P", "precision", takes = "cutoffs", defaults = CUTOFFS },
  { "relstring", takes = "numbers", defaults = { 10 }, summary = "none" },
  { "recall", "recall", takes = "cutoffs", defaults = CUTOFFS },
  { "infAP", "inferred_ap" },
  { "gm_bpref", "bpref", summary = "geometric", summary_only = true },
  { "Rprec_mult", "r_precision", takes = "fractions", defaults = MULTIPLES },
  { "utility", "utility", takes = "numbers", defaults = { 1, -1, 0, 0 } },
  { "11pt_avg", "interpolated_precision", takes = "numbers", defaults = TENTHS },
  { "binG", "binary_gain" },
  { "G", "normalised_gain", takes = "gains" },
  { "ndcg", "ndcg", takes = "gains" },
  { "ndcg_rel", "ndcg_at_relevant", takes = "gains" },
  { "Rndcg", "ndcg_at_levels", takes = "gains" },
  { "ndcg_cut", "ndcg_at", takes = "cutoffs", defaults = CUTOFFS },
  { "map_cut", "average_precision", takes = "cutoffs", defaults = CUTOFFS },
  { "relative_P", "relative_precision", takes = "cutoffs", defaults = CUTOFFS },
  { "success", "success", takes = "cutoffs", defaults = { 1, 5, 10 } },
  { "set_P", "precision" },
  { "set_relative_P", "relative_precision" },
  { "set_recall", "recall" },
  { "set_map", "precision_times_recall" },
  { "set_F", "f_measure", takes = "numbers", defaults = { 1 } },
  { "num_nonrel_judged_ret", "judged_irrelevant", summary = "sum", whole = true },
  { "rbp", "rank_biased_precision", takes = "gains", defaults = { 0.9 } },
  { "rbp_resid", "rank_biased_residual", takes = "gains", defaults = { 0.9 } },
  { "unj", "unjudged", takes = "cutoffs", defaults = { 5, 10, 20 } },
}

local all_trec = require("moonreel.util.tables").pluck(catalogue.families, 1)

for _, family in ipairs {
  { "xinfAP", "stratified_ap" },
  { "infNDCG", "inferred_ndcg" },
  {
    "iprec@rec",
    "estimated_interpolated_precision",
    takes = "fractions",
    defaults = TENTHS,
    label = "%s%.2f",
    summary_only = true,
  },
  { "iP", "estimated_precision", takes = "cutoffs", defaults = CUTOFFS, label = "%s%d" },
  { "inum_rel_ret", "estimated_found", summary = "sum" },
  { "inum_rel", "estimated_relevant", summary = "pool" },
} do
  table.insert(catalogue.families, family)
end

---@param text string
---@return string[]
local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1] = word
  end
  return list
end

catalogue.sets = {
  all_trec = all_trec,
  official = words([[runid num_q num_ret num_rel num_rel_ret map gm_map Rprec bpref recip_rank
    iprec_at_recall P]]),
  set = words([[runid num_q num_ret num_rel num_rel_ret utility set_P set_relative_P set_recall
    set_map set_F]]),
  sample_eval = words("infAP infNDCG iprec@rec iP inum_rel_ret inum_rel num_ret"),
}

-- Spellings from papers. A name that ends in @ is followed by a cutoff.
catalogue.aliases = {
  AP = "map",
  MAP = "map",
  RR = "recip_rank",
  MRR = "recip_rank",
  nDCG = "ndcg",
  NDCG = "ndcg",
  R = "recall",
  ["map@"] = "map_cut",
  ["ndcg@"] = "ndcg_cut",
}

return catalogue
