-- Runs, judgements and topics, and the measures that relate them.
return require("moonreel.util.tables").lazy({
  read_run = "moonreel.eval.runs:read",
  run = "moonreel.eval.runs:from",
  format_run = "moonreel.eval.runs:format",
  write_run = "moonreel.eval.runs:write",
  read_qrels = "moonreel.eval.qrels:read",
  qrels = "moonreel.eval.qrels:from",
  judgements = "moonreel.eval.qrels:judgements",
  write_qrels = "moonreel.eval.qrels:write",
  match_topics = "moonreel.eval.qrels:match_topics",
  read_topics = "moonreel.eval.topics:read",
  topics = "moonreel.eval.topics:from",
  measure = "moonreel.eval.measures:measure",
  evaluate = "moonreel.eval.evaluate",
  t_test = "moonreel.eval.significance:t_test",
  randomisation_test = "moonreel.eval.significance:randomisation_test",
  holm = "moonreel.eval.significance:holm",
}, "name in moonreel.eval")
