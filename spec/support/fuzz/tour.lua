-- A correct use of nearly everything, on tiny data, in the current folder.
local base = require("moonreel.native.base")
local files = require("moonreel.util.files")
local labelled = require("spec.support.labelled")
local mr = require("moonreel")
local onnx = require("spec.support.onnx")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

local function matrices()
  local random = mr.random(1, 2)
  local m = mr.matrix.stack { random:matrix(2, 3, "normal"), mr.matrix.filled(2, 3, 1, "f32") }
  m = mr.matrix.beside({ m, m }):take({ 1, 2, 4 }):columns({ 1, 6 }):transpose():reshape(3, 2)
  mr.matrix.save("m.npy", mr.matrix.from_bytes(m:bytes(), m:type(), m:rows(), m:cols()))
  m = mr.matrix.load("m.npy"):slice(1, 2):astype("f64")
  local _ = { m:get(1, 2), m:row(1), m:totable(), tostring(m), m == mr.matrix.new { 1 } }
  _ = { random:uniform(), random:normal(), random:integer(5), base.sleep(0), mr.threads() }
  mr.neighbours(random:matrix(9, 4), { kernel = "chi2" }):search(random:matrix(1, 4), 3)
  files.write("latin.gz", "caf\xE9")
  files.read_text("latin.gz", { encoding = "latin1" })
end

local function pictures()
  files.write("said.srt", "1\n00:00:00,100 --> 00:00:00,400\nA dog barks\n")
  local sources = "testsrc2=s=64x48:r=12:d=1[out0];sine=r=8000:d=1[out1]"
  support.execute { "ffmpeg", "-f", "lavfi", "-i", sources, "-i", "said.srt", "clip.mkv" }
  local frame = mr.media.frame("clip.mkv", { time = 0.5 })
  mr.media.frames({ { path = "clip.mkv", at = 0.5 } }, { size = 32 })
  mr.media.shots { path = "clip.mkv", shots = { { first_frame = 0, last_frame = 5 } } }
  mr.media.subtitles("clip.mkv", mr.media.probe({ "clip.mkv" })[1].subtitles[1].index)
  local sound <close> = mr.media.sound("clip.mkv", { rate = 8000 })
  sound:read(100)
  files.write("still.png", mr.media.png(mr.media.decode(mr.media.jpeg(frame, { quality = 50 }))))
  frame = mr.media.resize(frame, 48, 40)
  require("moonreel.native.terminal").sixel(base.image(48, 40, frame:matrix():bytes()))
  frame:pixel(frame:size())

  local descriptors, points = mr.describe.dense(frame, { step = 2 })
  mr.describe.at(frame, mr.describe.harris_laplace(frame, { limit = 5 }))
  mr.describe.global(frame, "color-moments", "grid")
  mr.describe.pool(frame)
  local book = mr.codebook.open(mr.codebook.learn(descriptors, { words = 8, iterations = 2 }))
  mr.codebook.chi2(book:encode({ descriptors }, { points }, { pyramid = { { 1, 1 }, { 2, 2 } } }))
  book:nearest(descriptors)
  mr.codebook.cells { { 1, 2 } }

  local c = mr.open("pictures.reel", { create = true })
  local tiny = { name = "tiny", kind = "words", words = 8, size = 48 }
  c:index({ "clip.mkv", "still.png" }, { features = { tiny, "color-histogram-global" } })
  c:like("still.png")
  c:export_codebooks("books.bin")
  c:thumbnail(1)
  require("moonreel.native.concepts").colourfulness(frame)
end

local function sounds()
  local audio, media = require("moonreel.native.audio"), require("moonreel.native.media")
  local samples = mr.random(1):matrix(16000, 1, "normal")
  local frames = audio.plp(samples)
  audio.bic_distance(audio.moments(frames), audio.moments(frames, audio.moments(frames)), 100)
  audio.listen({ "clip.mkv" }, { mr.matrix.new({ { 0, 0.5 }, { 0.5, 1 } }, "f64") }, 1)
  local heard = {
    { file = "clip.mkv", label = "speech", start = 0, ["end"] = 0.5 },
    { file = "clip.mkv", label = "music", start = 0.5, ["end"] = 1 },
  }
  mr.audio.train({ speech = heard }, { steps = 1 }):save("segmenter.bin")
  mr.audio.segment("clip.mkv", {})
  mr.audio.load("segmenter.bin"):segment("clip.mkv", {})
  local converted <close> = media.webm("clip.mkv", 0, 0.2)
  local _ = { converted:read(), media.browser_type("clip.mkv") }
end

local function networks()
  local models, rows = require("moonreel.native.models"), mr.random(1):matrix(2, 3)
  local how = { short_side = 8, width = 6, height = 4, gain = { 1, 1, 1 }, offset = { 0, 0, 0 } }
  models.preprocess({ mr.media.frame("still.png") }, how)
  models.best_cosines({ models.unit(rows) }, { mr.matrix.sequence(1, 2) }, { 1, 0, 0 }, 3)
  local _ = { models.pieces("A dog's"), models.log_odds(rows, 1, 2) }
  if not package.searchpath("moonreel.native.onnx", package.cpath) then return end
  local parts =
    { onnx.input("x", "f32", { "n", 3 }), onnx.node("Relu", { "x" }, "y"), onnx.output("y") }
  files.write("relu.onnx", onnx.model(parts))
  local graph <close> = require("moonreel.native.onnx").open("relu.onnx")
  _ = { graph:ports(), graph:run({ { { "x", "f32", { 2, 3 }, rows } } }, "y", 3) }
end

local function learners()
  local rows, labels = labelled.clusters(24, 2, { dims = 3 })
  for _, opts in ipairs {
    { method = "svm", cost = 1 },
    { method = "rsbag", samples = 6, bags = 2 },
    { method = "pcs3vm", dims = 2 },
    { method = "srkda" },
    { method = "mkfda" },
  } do
    local model = mr.learn.fit({ { name = "x", rows = rows } }, labels, opts)
    model:save(opts.method .. ".model")
    mr.learn.ap(mr.learn.load(opts.method .. ".model"):score(rows), labels)
    model:describe(1)
  end
  mr.learn.fit(mr.learn.examples(rows), labels, { method = "pcs3vm", kernel = "linear" })
  mr.learn.cross_validate(rows, labels, { method = "srkda" })
  mr.learn.folds(labels, mr.matrix.sequence(1, 24))
  mr.learn.kernel("intersection", { { 1, 2 }, { 2, 1 } }, { { 1, 1 } })
  mr.learn.kernel("emd", mr.learn.signatures { { { 1, 0 }, { 2, 3 } }, { { 1, 1 } } })
  files.write("items.letor", "2 qid:1 1:0.5 2:1 # a\n0 qid:1 1:0.1\n1 qid:2 2:3\n0 qid:2 1:1\n")
  local items = mr.learn.read_letor("items.letor", { features = 2 })
  local ranker = mr.learn.svmrank(items.features, items.grades, items.queries, { scale = true })
  ranker:score(items.features, items.queries)
  ranker:save("ranker.model")

  local learn, concepts = require("moonreel.native.learn"), require("moonreel.native.concepts")
  local codes = rows:astype("u8")
  learn.svmrank_loss(items.features, items.grades, { 1, 1, 2, 2 }, { 1, 1 })
  learn.rank_one_eigen({ 3, 2, 1 }, { 1, 1, 1 }, 2)
  local weights = learn.perceptron_train({ 2, 3, 2 }, items.features, { 1, 2, 1, 2 }, { steps = 2 })
  learn.perceptron_gradient({ 2, 3, 2 }, items.features, weights, { 1, 2, 1, 2 })
  require("moonreel.native.eval").cells(rows)
  learn.bins(learn.merge({ rows, rows }, "mean"), 3)
  concepts.weighted_mean({ rows, rows }, { { 1, 1, 1 }, { 2, 0, 1 } })
  concepts.project(codes, mr.matrix.filled(2, 3, 5, "i8"))
  concepts.compete(rows, 0.1)
  learn.linear_basis(rows)
  learn.linear_basis(learn.dot_products(rows), learn.dot_products(rows))
  concepts.centred(codes, 1, 2)
  concepts.ridge(learn.dot_products(rows), labels:astype("f32"), 0.5)
  require("moonreel.native.store").scan_slope({ rows:astype("i8") }, { 1, 2, 3 }, 0.5, 0.1)
end

local function collection()
  local c, shots, labels, said = mr.open("c.reel", { create = true }), {}, {}, {}
  for n = 1, 24 do
    local animal = n % 2 == 0 and "dog" or "cat"
    shots[n] = ("s%d,v%d.mp4,%d,%d\n"):format(n, (n + 3) // 4, n, n + 1)
    labels[n] = ("s%d,dog,%d\ns%d,cat,%d\n"):format(n, 1 - n % 2, n, n % 2)
    said[n] = ("s%d,the %s runs home %d\n"):format(n, animal, n % 5)
  end
  files.write("shots.csv", "shot,file,start,end\n" .. table.concat(shots))
  files.write("labels.csv", "shot,concept,judgement\n" .. table.concat(labels))
  files.write("said.csv", "shot,text\n" .. table.concat(said))
  c:import_shots("shots.csv")
  c:import_feature("x", (labelled.clusters(24, 2, { dims = 3 })), { kernel = "rbf" })
  c:import_transcripts("said.csv", { language = "en" })
  c:learn("labels.csv", { method = "srkda" })
  c:import_scores(mr.random(1):matrix(24, 1), { concepts = { "tree" } })
  c:export_feature("x", "x.npy")
  c:export_lexicon("c.lexicon", { concepts = { "dog", "cat" } })
  c:import_lexicon("c.lexicon", { prefix = "other-" })
  local _ = { c:check(), c:shots()(), c:videos(), c:group_of("s1"), c:said("s1"), c:transcripts() }
  local feature = c:feature("x")
  _ = { c:shots_of(1), feature:blocks()(), feature:assets(), feature:compact():rows { 1, 2 } }
  mr.text.read("said.srt", { format = "srt" })
  local index = mr.text.index { { id = "a", text = "big dogs" }, { id = "b", text = "a cat" } }
  mr.text.save("text.index", index)
  _ = { mr.text.load("text.index"):search('"big dogs" cat', { expand = 2 }), index:knows("dog") }
  _ = { index:complete("do", 2), index:corrections("dgos"), index:suggest("dog", 2) }
  return c
end

local function scores(c)
  local s, t = c:concept("dog"), c:transcript("cat", { window = 1 }):top(9)
  local few = mr.scores.from_table { s1 = 2, other = 1 }
  for name in ("abs exp log maxnorm minmax moments name present range ranks sumnorm"):gmatch("%S+") do
    t[name](t)
  end
  for name in ("eq ge gt le lt max min only where without"):gmatch("%S+") do
    s[name](s, t):total()
  end
  for name in ("fill ids per_video positions ranking ranknorm sigmoid spread table"):gmatch("%S+") do
    s[name](s, 2)
  end
  for name in ("align count highest lowest median sum"):gmatch("%S+") do
    mr.scores[name] { s, t, few }
  end
  local _ = { (2 * s:named("s") + t / s - few):explain("s1"), s:zscore():totable(), s:get("s1") }
  _ = { s:followed_by(t, 2), s:preceded_by(t, 2), s:pool_videos("mean"), s:by_rank { 3, 2 } }
  _ = { few:over(c), s:map(math.abs):column(), mr.sheet(c, s:top(2)) }
  mr.scores.majority({ s, t }, { 1, 2 })
  mr.scores.sparse(mr.scores.items { ids = { "a", "b" } }, { 1, 1 }, { 2, 3 }, "mean")
  for _, method in ipairs(tables.keys(require("moonreel.fusion.classic"))) do
    mr.fuse({ s, t }, { method = method })
  end
  mr.fuse({ s, t }, { method = "wsum", norm = "zscore", params = { weights = { 1, 2 } } })
end

local function experiments(c)
  local topics, grades = {}, {}
  for n = 1, 4 do
    local id = tostring(n)
    topics[n] = { id = id, text = n % 2 == 0 and "dog" or "cat", examples = { "s" .. n } }
    grades[id] = { ["s" .. 10 + n] = 1, ["s" .. 12 + n] = 2, ["s" .. 15 + n] = 0 }
  end
  for _, name in ipairs {
    "default",
    "detectors",
    "examples",
    "model_vectors",
    "nearest",
    "transcripts",
  } do
    mr.search[name](c, topics[1], {})
  end
  local found = c:search("dog")
  mr.search.classify(c, { "s1", "s3" }, { "s2" }, { seed = 1 })
  mr.search.save(
    "fusion.bin",
    (mr.search.train("weighted_sum", { collection = c, topics = topics, qrels = grades }))
  )
  mr.search.load("fusion.bin")
  files.write("topics.tsv", "1\tdog\n")
  mr.eval.write_qrels("qrels.txt", grades)
  mr.write_run("run.txt", { ["1"] = found, ["2"] = { s1 = 1 } }, { name = "t" })
  local run, qrels = mr.read_run("run.txt"), mr.read_qrels("qrels.txt")
  mr.eval.match_topics(qrels, { mr.read_topics("topics.tsv")[1].id })
  mr.eval.evaluate(run, qrels, { measures = { "map", "ndcg", "infAP", "P.5" } }):text()
  mr.fuse { run, "run.txt" }
  local judged = mr.eval.judgements(grades["1"]):without { "s11" }
  mr.eval.measure("map")(found, judged)
  local _ =
    { judged:get("s13"), judged:ids(), judged:relevant(1), judged:grades(found, 5), #judged }
  local function mixed(_, topic, p)
    return p.w * c:concept(topic.text) + c:like(topic.examples, { feature = "x" })
  end
  local strategies = {
    plain = mr.fusion.strategy { mr.search.detectors, mr.shared(mr.search.transcripts) },
    tuned = mr.tune(mixed, { w = mr.range(0, 1, 0.5) }),
  }
  local result = mr.experiment {
    collection = c,
    topics = topics,
    qrels = qrels,
    strategies = strategies,
    baseline = "plain",
  }
  _ = {
    result:text(),
    result:csv(),
    result:html(),
    result:latex(),
    result:markdown(),
    mr.weights(2, 0.5),
  }
  result:save("report.md")
end

local function interaction(c)
  local s = c:session { name = "tour" }
  s:act { type = "search", text = "dog" }
  s:act { type = "mark", shots = { "s2" }, as = "relevant" }
  local _ =
    { s:thread("query", { count = 3 }), s:scores("query"), s:state(), s:log(), s:about("s2") }
  _ = { s:suggest("do"), s:facets("query", 5), s:export {}, s:results(3), s:summary() }
  mr.session.list(c)
  mr.session.clusters(c)
  local listener <close> = require("moonreel.native.http").listen(0, "path", "cpath", "module")
  _ = { listener:port(), listener:answer(print, 0) }
end

return function()
  matrices()
  pictures()
  sounds()
  networks()
  learners()
  local c = collection()
  scores(c)
  experiments(c)
  interaction(c)
end
