local fixture = require("spec.session.fixture")
local invented = require("spec.support.invented")
local mr = require("moonreel")
local tables = require("moonreel.util.tables")

local read, ids, sorted = fixture.read, fixture.ids, fixture.sorted

describe("analytics", function()
  local rows = invented.clusters(200, 32, 5, 0.6):totable()
  for _, copy in ipairs { 100, 195 } do
    rows[copy] = tables.map(rows[5], function(value, index)
      return value + 0.05 * math.sin(index * copy)
    end)
  end
  local c = fixture.collection(mr.matrix.new(rows))
  c:change(c.db.run, c.db, "UPDATE videos SET group_name = 'news' WHERE number IN (2, 4)")
  local s

  before_each(function()
    s = c:session { saved = false }
    s:act { type = "search", text = "concept:dog" }
    s:act { type = "tag", shots = { "s3", "s10" }, tag = "kept" }
  end)

  it("filters by each attribute, in the query's order", function()
    for _, case in ipairs {
      { "concept", "night", ids(1, 50) },
      { "video", 3, ids(21, 30) },
      { "video", "s25", ids(21, 30) },
      { "programme", "news", tables.extend(ids(11, 20), ids(31, 40)) },
      { "duplicates", "s100", { "s5", "s100", "s195" } },
      { "tag", "kept", { "s3", "s10" } },
    } do
      s:act { type = "filter", by = case[1], value = case[2] }
      assert.same(c:concept("dog"):only(case[3]):ids(), read(s, "query"))
    end
    s:act { type = "tag", shots = "s3", tag = "kept", remove = true }
    assert.same({ "s10" }, read(s, "query"))
    s:act { type = "filter", by = "concept", value = "night", least = 0.9 }
    assert.equal(0, s:thread().total)
    s:act { type = "filter" }
    assert.equal(200, s:thread().total)
  end)

  it("groups without losing a shot, into what the group's filter keeps", function()
    for _, by in ipairs { "cluster", "duplicates", "video", "programme", "tag" } do
      s:act { type = "filter" }
      s:act { type = "group", by = by }
      local entries, members, last = s:thread("query", { count = 200 }).shots, {}, nil
      assert.same(sorted(ids(1, 200)), sorted(tables.pluck(entries, "id")))
      for _, entry in ipairs(entries) do
        assert(not members[entry.value] or entry.value == last, "a group is split")
        if entry.value then
          members[entry.value] = tables.extend(members[entry.value] or {}, { entry.id })
        end
        last = entry.value
      end
      assert.is_not_nil(next(members))
      for value, own in pairs(members) do
        s:act { type = "filter", by = by, value = value }
        assert.same(own, read(s, "query"))
      end
    end
  end)

  it("puts copies behind their best, and shots under their most probable concept", function()
    s:act { type = "group", by = "duplicates" }
    assert.same({ "s200", "s195", "s100", "s5", "s190" }, read(s, "query", { count = 5 }))
    s:act { type = "group", by = "concept" }
    local entries = s:thread("query", { count = 200 }).shots
    assert.same({ "dog", 40 }, { entries[1].group, entries[1].group_size })
    assert.same({ "night", 40 }, { entries[41].group, entries[41].group_size })
    assert.is_nil(entries[81].group)
  end)

  it("finds every copy, however many", function()
    local same = invented.collection(40, 100)
    local pictures = tables.map(ids(1, 4000), function(_, position)
      return position <= 500 and 1 or position
    end)
    same:import_feature("x", mr.random(1):matrix(4000, 64):take(pictures))
    assert.equal(500, same:session():about("s9").duplicates.size)
  end)

  it("makes clusters of one class each, and labels them", function()
    local clusters, total = mr.session.clusters(c), 0
    for _, cluster in ipairs(clusters) do
      s:act { type = "filter", by = "cluster", value = cluster.value }
      local class = fixture.position(cluster.value) % 5
      for _, id in ipairs(read(s, "query")) do
        assert.equal(class, fixture.position(id) % 5)
      end
      assert.equal(cluster.size, s:thread().total)
      local of_dogs = cluster.label:find('^dog.*"barking", "loudly"') ~= nil
      if cluster.size > 5 then assert.equal(class == 0, of_dogs) end
      total = total + cluster.size
    end
    assert.equal(200, total)
  end)

  it("gives the significant terms of a list, and what is known of a shot", function()
    local facets = s:facets("query", 40)
    assert.same({ "dog" }, tables.pluck(facets.concepts, "name"))
    assert.same({ "barking", "loudly" }, tables.pluck(facets.words, "name"))
    assert.same({ value = 20, label = "v20.mp4", size = 2 }, facets.videos[1])
    local about = s:about("s5")
    assert.same({ "dog", "night" }, tables.pluck(about.concepts, "name"))
    assert.same(
      { "barking loudly", "footage", 3 },
      { about.transcript, about.programme, about.duplicates.size }
    )
    assert.same({ { "kept" } }, { s:about("s3").tags, s:about("s3").duplicates })
  end)
end)
