local files = require("moonreel.util.files")
local support = require("spec.support")

local function eval(flags, ...)
  local words = { "eval" }
  for word in flags:gmatch("%S+") do
    words[#words + 1] = word
  end
  return support.moonreel(table.unpack(table.move({ ... }, 1, select("#", ...), #words + 1, words)))
end

describe("moonreel eval", function()
  local qrels = support.write("qrels", "1 0 a 1\n1 0 b 0\n2 0 a 1\n")
  local partial = support.write("run", "1 Q0 a 0 1 t\n1 Q0 b 0 2 t\n7 Q0 a 0 1 t\n")

  it("refuses a run that lacks a judged topic, as trec_eval 10 does", function()
    local output, messages, status = eval("-m map", qrels, partial)
    assert.same({ "", 1 }, { output, status })
    assert.matches("does not answer judged topic 2; pass %-c", messages)
  end)

  it("says which topics are not answered or not judged", function()
    local output, messages, status = eval("-c -m map -m num_q", qrels, partial)
    assert.equal(0, status)
    assert.matches("^num_q%s+all\t2\nmap%s+all\t0.2500\n$", output)
    assert.matches("not answered, and counted as zero: topic 2\n", messages)
    assert.matches("not judged, and ignored: topic 7\n", messages)
  end)

  it("reads the run from standard input", function()
    local command = ("cat %s | scripts/moonreel eval -c -n -q -J -m P.1 %s -"):format(
      partial,
      qrels
    )
    assert.matches(
      "^P_1%s+1\t0.0000\nP_1%s+2\t0.0000\n$",
      (support.execute { "sh", "-c", command })
    )
  end)

  it("treats a misspelt measure as wrong usage", function()
    local _, messages, status = eval("-m ndgc_cut.10", qrels, partial)
    assert.equal(2, status)
    assert.matches("did you mean 'ndcg_cut'", messages)
  end)

  it("notices swapped files", function()
    assert.matches("is this a run%?", (select(2, eval("", partial, qrels))))
  end)

  support.with_data("trec-eval", function(folder)
    for _, case in ipairs {
      { "out.test", "", "qrels.test", "results.test" },
      { "out.test", "", "qrels.test.with-comments", "results.test" },
      { "out.comment.test", "", "qrels.comment.test.gz", "results.comment.test.gz" },
      { "out.test.a", "-m all_trec", "qrels.test", "results.test" },
      { "out.test.aq", "-m all_trec -q", "qrels.test", "results.test" },
      { "out.test.aqc", "-m all_trec -q -c", "qrels.test", "results.trunc" },
      { "out.test.aqcM", "-m all_trec -q -c -M100", "qrels.test", "results.trunc" },
      { "out.test.aql", "-m all_trec -mrelstring.20 -q -l2", "qrels.rel_level", "results.test" },
      {
        "out.test.meas_params",
        [[-q -miprec_at_recall..10,.20,.25,.75,.50 -m P.5,7,3 -m recall.20,2000
          -m Rprec_mult.5.0,0.2,0.35 -mutility.2,-1,0,0 -m 11pt_avg..25,.5,.75
          -mndcg.1=3,2=9,4=4.5 -mndcg_cut.10,20,23.4 -msuccess.2,5,20]],
        "qrels.test",
        "results.test",
      },
    } do
      it(("prints trec_eval's %s from %s"):format(case[1], case[3]), function()
        local output = eval(case[2], folder .. "/" .. case[3], folder .. "/" .. case[4])
        assert.equal(support.read(folder .. "/" .. case[1]), output)
      end)
    end
  end)

  support.with_data("trecvid", function(folder)
    local stratified = folder .. "/avs.qrels.main.tv21.gz"
    local function check(expected, flags, judgements)
      local run = ("%s/%s.tv21.run.gz"):format(folder, expected:match("^[^.]+"))
      assert.equal(support.read(folder .. "/expected/" .. expected), (eval(flags, judgements, run)))
    end

    it("prints what sample_eval prints", function()
      check("rucmm.sample_eval.txt", "-q", stratified)
      check("rucmm-tied.sample_eval.txt", "-q", stratified)
      check("rucmm.sample_eval.cap2000.txt", "-q --cap 2000", stratified)
    end)

    it("prints what trec_eval prints without the strata", function()
      local plain =
        support.write("qrels", (files.read_text(stratified):gsub(" %d( %-?%d\n)", "%1")))
      check("rucmm.trec_eval.txt", "-q -m all_trec", plain)
      check("rucmm-tied.trec_eval.txt", "-q -m all_trec", plain)
    end)

    it("evaluates a submission in XML", function()
      local output, messages = eval("-q", stratified, folder .. "/xml/rucmm.661-662.xml")
      assert.matches("infAP\t\t1661\t\t0.3945\n.*infAP\t\t1662\t\t0.7918\n", output)
      assert.matches("left out of the means.*1663.*1680", messages)
    end)
  end)
end)
