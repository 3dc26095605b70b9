-- An interactive search from a script, then a feedback rule of one's own against the built-in one.
-- moonreel run examples/session.lua DEMO_FOLDER
local mr = require("moonreel")

local folder = arg[1]
local c = mr.open(folder .. "/demo.reel")

local s = c:session { saved = false }
local page = s:search("2*boat night -city")
print(page)

-- A person would judge the pictures. Here the first three count as relevant, and the rest as seen.
for rank, shot in ipairs(page.shots) do
  s:act { type = "seen", shots = shot.id }
  if rank <= 3 then s:act { type = "mark", shots = shot.id, thread = "query" } end
end
s:act { type = "group", by = "cluster" }
print(s:feedback())
print(s:summary())
io.write(s:export { topic = 1, fill = 5 })

-- The SVM forgets the words that were typed. This rule keeps them in play.
local function with_query(collection, evidence)
  return mr.session.rules.svm(collection, evidence):minmax() + evidence.query():minmax()
end

print(mr.session.simulate {
  collection = c,
  topics = folder .. "/topics.tsv",
  qrels = folder .. "/qrels.txt",
  rules = { svm = "svm", with_query = with_query },
  seen = 40,
  page = 10,
})
