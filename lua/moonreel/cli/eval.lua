-- moonreel eval: trec_eval's flags and output, and sample_eval's for five-column qrels.
local arguments = require("moonreel.cli.arguments")
local evaluate = require("moonreel.eval.evaluate")
local log = require("moonreel.util.log")
local measures = require("moonreel.eval.measures")
local qrels_files = require("moonreel.eval.qrels")

local command = {}

---@param name string
---@return string?, string?
local function known_measure(name)
  local known, problem = pcall(measures.expand, name)
  if known then return name end
  return nil, tostring(problem)
end

function command.configure(parser)
  local function whole_number(flags, help, target, least)
    parser:option(flags, help):argname("N"):target(target):convert(arguments.integer(least))
  end
  parser:argument("qrels", "Judgements: 4 columns, or 5 with a stratum. Plain or gzipped.")
  parser:argument("run", "A TREC run or TRECVID XML, plain or gzipped; - is standard input.")
  parser:flag("-q --query_eval_wanted", "Print each topic's figures too."):target("per_topic")
  parser:flag("-n --nosummary", "Leave out the summary.")
  parser
    :flag("-c --complete_rel_info_wanted", "A judged topic that the run lacks counts as zero.")
    :target("complete")
  parser
    :option("-m --measure", "A measure (map, P.5,10, ndcg_cut.10) or a set (official, all_trec).")
    :argname("NAME")
    :count("*")
    :convert(known_measure)
  whole_number("-l --level_for_rel", "The lowest relevant grade (default 1).", "level", 0)
  whole_number("-M --Max_retrieved_per_topic", "Evaluate only so many results a topic.", "depth", 0)
  parser
    :flag("-J --Judged_docs_only", "Remove unjudged documents from the run.")
    :target("judged_only")
  whole_number("-N --Number_docs_in_coll", "The collection's size, for utility.", "documents", 0)
  whole_number("--cap", "The result size of xinfAP and infNDCG (default 1000).", "cap", 1)
  whole_number("--run", "Which run, of an XML submission that holds several.", "which", 1)
end

function command.run(args)
  local qrels = qrels_files.read(args.qrels)
  local result = evaluate(args.run, qrels, {
    measures = args.measure[1] and args.measure,
    unanswered = args.complete and "zero" or qrels.stratified and "skip" or "error",
    level = args.level,
    depth = args.depth,
    judged_only = args.judged_only,
    documents = args.documents,
    cap = args.cap,
    run = args.which,
  })
  if #result.unanswered > 0 then
    local fate = args.complete and "counted as zero" or "left out of the means (see -c)"
    log.warn("not answered, and %s: %s", fate, qrels_files.name_topics(result.unanswered))
  end
  if #result.unjudged > 0 then
    log.note("not judged, and ignored: %s", qrels_files.name_topics(result.unjudged))
  end
  io.stdout:write(result:text { per_topic = args.per_topic, summary = not args.nosummary })
end

return command
