local browsable = require("spec.support.browsable")
local files = require("moonreel.util.files")
local mr = require("moonreel")
local served = require("spec.support.served")
local support = require("spec.support")
local tables = require("moonreel.util.tables")

describe("the page, in Chromium", function()
  if select(3, support.execute { "sh", "-c", "command -v chromium" }) ~= 0 then
    return pending("needs chromium on the PATH")
  end

  local page

  lazy_setup(function()
    page = require("spec.support.chromium")(1280, 800)
  end)

  lazy_teardown(function()
    page:close()
  end)

  after_each(function()
    assert.same({}, page.errors)
  end)

  local function text(selector)
    return page:get(("$('%s').textContent"):format(selector))
  end

  local function focus()
    return page:get("$('#focus').dataset.id")
  end

  -- The ids of the tiles of a class: in reading order in the grid, and otherwise outwards.
  local function shown(class, count)
    local ids = page:get(([[$$('.tile.%s').map((element) => element.tile)
      .sort((a, b) => Math.round(b.width - a.width) || a.y - b.y || a.x - b.x)
      .map((tile) => tile.shot.id)]]):format(class))
    return count and table.move(ids, 1, count, 1, {}) or ids
  end

  local function tile(id)
    return ('.tile[data-id="%s"]'):format(id)
  end

  describe("on 800 shots", function()
    local c, server, s

    local function thread(name, count, shot)
      return tables.pluck(s:thread(name, { count = count, shot = shot }).shots, "id")
    end

    local function marked()
      local ids = thread("marked", 1000)
      table.sort(ids)
      return ids
    end

    lazy_setup(function()
      c = browsable.invented()
      s = c:session()
      local own = support.write("reversed.lua", "return function(c) return -c:concept 'boat' end")
      server = served.start(c.path, "--strategy", own)
      page:open(server.url)
    end)

    lazy_teardown(function()
      server:stop()
    end)

    before_each(function()
      s:act { type = "mark", shots = tables.keys(s.now.marks), as = "none" }
      page:search("boat")
      page:press("1")
    end)

    it("completes a concept, searches, and explains the score", function()
      page:press("/", "n", "i")
      page:await("$('#suggestions').textContent === 'nightconcept'")
      page:press("Tab")
      page:type("AND boat")
      page:press("Enter")
      assert.same({ "s1", "s9", "s17", "s25" }, shown("main", 4))
      page:await("$$('.tile img').every((image) => image.naturalWidth === 16)")
      page:await("/Why it scores 1.00boat.*night/.test($('#inspector').textContent)")
      page:search("concept:nigth")
      assert.matches("did you mean 'night'", text("#message"))
    end)

    it("searches by a shot, and with the user's strategy", function()
      page:press("ArrowRight", "s")
      assert.same(tables.pluck(c:search({ examples = "s8" }):ranking(5), "id"), shown("main", 5))
      page:search("boat")
      page:get("$('#strategy').focus()")
      page:press("r")
      assert.same({ "s799", "s798" }, shown("main", 2))
      page:press("Home")
      assert.equal("s1", focus())
    end)

    it("crosses the query with time", function()
      page:press("2", "ArrowDown")
      assert.equal("s8", focus())
      assert.same({ "s7", "s6" }, shown("before", 2))
      page:press("ArrowRight", "ArrowRight", " ")
      assert.same({ "s10" }, marked())
      assert.equal("time", s:summary().finds[1].thread)
      page:press("ArrowDown")
      assert.equal("s9", focus())
    end)

    it("forks along two similarity threads, and back through the history", function()
      page:press("3", "ArrowDown")
      page:await("$('.tile.left') && $('.tile.right')")
      local similar = thread("visual:x", 2, "s8")
      assert.same(similar, shown("left", 2))
      assert.same(thread("semantic", 2, "s8"), shown("right", 2))
      page:press(",", ",")
      assert.equal(similar[2], focus())
      page:press(".")
      assert.equal(thread("semantic", 1, similar[2])[1], focus())
      page:press("ArrowUp", "ArrowUp")
      assert.equal(similar[1], focus())
    end)

    it("zooms out to hundreds of shots, marks a batch, and zooms back", function()
      page:press("2", "z")
      local ids = shown("main")
      assert.is_true(#ids >= 300)
      assert.same(thread("query", #ids), ids)
      page:press("Shift+ArrowDown", " ")
      assert.equal(21, #marked())
      page:press("u")
      page:mouse("mousePressed", tile(ids[2]), { button = "left" })
      page:mouse("mouseMoved", tile(ids[23]), { button = "left" })
      page:mouse("mouseReleased", tile(ids[23]), { button = "left" })
      assert.same({ ids[2], ids[3], ids[22], ids[23] }, shown("selected"))
      page:press("z")
      assert.same({ ids[21] }, shown("centre"))
    end)

    it("pages through a whole thread", function()
      page:press("z", "PageDown", "PageDown", "ArrowDown", "z")
      assert.equal("s799", focus())
      page:await("$('#focus .blank')")
      page:press("Home")
      assert.same({ "s1", "s8" }, shown("main", 2))
    end)

    it("marks, undoes, and learns from what was passed over", function()
      page:press("ArrowRight", " ", "ArrowRight", "x")
      assert.same({ { "s8" }, { "s9" } }, { shown("relevant"), shown("irrelevant") })
      page:press("u")
      assert.same({}, shown("irrelevant"))
      page:click(tile("s16"), "right")
      page:linger(0.3) -- a mere glimpse does not count as seen
      page:press("ArrowRight", "ArrowRight", "f")
      assert.is_true(s:thread("query", { from = 3, count = 1 }).shots[1].seen)
      assert.matches("^Feedback", text("#title"))
      for _, id in ipairs(shown("main", 30)) do
        assert.equal(0, c:shot(id).position % 8)
      end
    end)

    it("groups, filters and tags", function()
      page:get("$('#group').focus()")
      page:press("v", "Escape")
      page:click(tile("s24") .. " .group")
      assert.same({ 20, "s24" }, { #shown("main"), focus() })
      page:click("#filter button")
      page:press("u", "u", "u", "t")
      page:type("keep")
      page:press("Enter")
      page:await("$('.tagged')")
      page:search("tag:keep")
      assert.same({ s:thread("query").shots[1].id }, shown("tagged"))
      assert.is_nil(s:state().group)
    end)

    it("exports a run and qrels, and makes a detector", function()
      page:press("ArrowRight", "v", "ArrowRight", "ArrowRight", "v", "ArrowDown", "v", " ", "e")
      for _, format in ipairs { "run", "qrels" } do
        page:click(("#download [value=%s]"):format(format))
        local path = page.downloads .. "/1." .. format
        local wait = 'until [ -e "$0" ]; do sleep 0.02; done'
        support.execute { "timeout", "30", "sh", "-c", wait, path }
        assert.equal(s:export { format = format, topic = "1", fill = 1000 }, files.read_text(path))
      end
      assert.equal(800, select(2, files.read_text(page.downloads .. "/1.run"):gsub("1 Q0 ", "")))
      page:click("#detector input")
      page:type("mine")
      page:press("Enter")
      assert.matches("from 3 positives", text("#outcome"))
      assert.is_true(c:concept("mine"):get("s800") > c:concept("mine"):get("s799"))
    end)

    it("follows what is done to the session elsewhere, and has help", function()
      s:act { type = "search", text = "-boat" }
      page:await("$('#text').value === '-boat' && $('#focus').dataset.id === 's799'")
      page:press("?")
      assert.matches("ForkBrowser", text("#help[open]"))
    end)

    it("resumes after the server is killed", function()
      page:press("ArrowDown", "ArrowRight", " ")
      local before = { focus(), shown("main"), shown("relevant") }
      server:stop("KILL")
      page:await("$('#message').textContent.includes('has stopped')")
      server = served.start(c.path)
      page:open(server.url)
      assert.same(before, { focus(), shown("main"), shown("relevant") })
      assert.equal("boat", page:get("$('#text').value"))
    end)
  end)

  describe("on real files", function()
    local c, folder, server

    local function go_to(id)
      page:press("Escape")
      page:linger(0.3) -- for the page to report its own last move
      server:call("step", { actions = { { type = "focus", shot = id } } })
      page:await(("$('#focus')?.dataset.id === '%s' && !$('.busy')"):format(id))
    end

    lazy_setup(function()
      c, folder = browsable.files()
      server = served.start(c.path, "--session", "page")
      page:open(server.url)
    end)

    lazy_teardown(function()
      server:stop()
    end)

    it("searches by a dropped image", function()
      local data = { items = {}, files = { folder .. "/c.png" }, dragOperationsMask = 1 }
      for _, kind in ipairs { "dragEnter", "dragOver", "drop" } do
        page:call("Input.dispatchDragEvent", { type = kind, x = 600, y = 400, data = data })
      end
      page:await("$('#focus')?.dataset.id === 'shot3_1' && $('.example img').naturalWidth === 128")
    end)

    it("shows file names, transcripts and tags as text", function()
      go_to("shot1_1")
      page:press("t")
      page:type(browsable.MARKUP)
      page:press("Enter")
      page:await("$('.said') && $('#facets').textContent.includes('Tags<img')")
      assert.equal(c:said("shot1_1"), text(".said"))
      assert.equal(browsable.MARKUP, text(".flags"))
      assert.matches(browsable.MARKUP .. ".mp4", text("#focus"), 1, true)
      assert.is_false(page:get("'ran' in window || $('img[src=x]') !== null"))
    end)

    it("shows other frames of a shot under the pointer", function()
      go_to("shot1_3")
      page:mouse("mouseMoved", "#focus")
      page:await("$('#focus img').src.includes('at=0.35') && $('#focus img').naturalWidth > 0")
    end)

    for id, route in pairs { shot1_2 = "/file", shot2_2 = "/converted" } do
      it("plays from the shot's start through " .. route, function()
        go_to(id)
        -- Stops at the first frame, and takes the colour of its top left corner.
        page:get([[$('video').requestVideoFrameCallback(() => {
          const canvas = new OffscreenCanvas(128, 96).getContext("2d");
          canvas.drawImage($('video'), 0, 0, 128, 96);
          window.colour = [...canvas.getImageData(28, 20, 1, 1).data.slice(0, 3)];
        }) && (window.colour = null)]])
        page:press("Enter")
        local shot = c:shot(id)
        local expected = { mr.media.frame(shot.file, { time = shot.start }):pixel(29, 21) }
        support.assert_close(expected, page:await("window.colour"), 30)
        assert.matches(route, page:get("$('video').src"))
        page:await("$('.clock').textContent === '0:02 / 0:03'")
      end)
    end

    it("plays a sound, and says when a file has gone", function()
      go_to("shot5_1")
      page:press("Enter")
      page:await("$('video').currentTime > 0")
      go_to("shot4_1")
      page:press("Enter")
      page:await("$('#player .problem').textContent.includes('d.mp4 is no longer there')")
    end)
  end)
end)
