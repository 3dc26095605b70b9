local judged = require("spec.support.judged")
local labels = require("moonreel.concepts.labels")
local support = require("spec.support")

describe("labels", function()
  local c = judged.catalogue(12, 3)

  local function read(text)
    return labels.read(c, support.write("labels.csv", text))
  end

  -- The labelled training shots of each concept, as "+id" and "-id".
  local function summary(found)
    local by_name = {}
    for column, name in ipairs(found.names) do
      local marks = {}
      for row, position in ipairs(found.training.positions:values()) do
        local sign = found.training.labels:get(row, column)
        marks[#marks + 1] = sign ~= 0 and (sign > 0 and "+" or "-") .. c:shot(position).id:sub(5)
          or nil
      end
      by_name[name] = table.concat(marks, " ")
    end
    return by_name
  end

  it("make a listed file a positive of its labels and a negative of the others", function()
    local found =
      read("file,label,note\n2/clip.mp4,a,x\n./2/clip.mp4,b,\nclips\\1\\clip.mp4,b,\n3/clip.mp4,,")
    assert.same({
      a = "-1_1 -1_2 -1_3 +2_1 +2_2 +2_3 -3_1 -3_2 -3_3",
      b = "+1_1 +1_2 +1_3 +2_1 +2_2 +2_3 -3_1 -3_2 -3_3",
    }, summary(found))
    assert.same({ 1, 1, 1, 4, 4, 4, 7, 7, 7 }, found.groups:values())
  end)

  it("cover the shots that lie mostly in a span, or hold most of it", function()
    local found =
      read('file,label,start,end\n1/clip.mp4,a,9,0:21\n2/clip.mp4,b,"21,5",22\n3/clip.mp4,a,,4')
    assert.same({ a = "+1_2 -2_3 +3_1", b = "-1_2 +2_3 -3_1" }, summary(found))
  end)

  it("take one judgement from each row", function()
    local found = read(
      "Shot;Concept;Judgment\nshot1_1;a;1\nshot1_2;a;0\nshot1_3;b;P\nshot2_1;b;-1\nshot2_2;b;S"
    )
    assert.same({ a = "+1_1 -1_2", b = "+1_3 -2_1" }, summary(found))
  end)

  it("unite sets: any positive wins, and a set says nothing of concepts that it lacks", function()
    local first =
      support.write("first.csv", "shot,concept,judgement\nshot1_1,a,0\nshot1_2,a,1\nshot1_3,a,0")
    local second = {
      { shot = "shot1_1", concept = "a", judgement = true },
      { shot = "shot1_2", concept = "a", judgement = false },
    }
    local third = { { file = "2/clip.mp4", label = "b", ["end"] = 10 } }
    assert.same(
      { a = "+1_1 +1_2 -1_3", b = "+2_1" },
      summary(labels.read(c, { first, second, third }))
    )
  end)

  it("set test rows aside, and take numbered splits as folds", function()
    local found = read(
      "file,label,split,group,end\n1/clip.mp4,a,7,g,10\n2/clip.mp4,b,TEST,,10\n3/clip.mp4,b,0,,10\n4/clip.mp4,a,7,g,10"
    )
    assert.same({ 4 }, found.test.positions:values())
    assert.same({ 2, 1, 2 }, found.folds)
    assert.same({ 1, 2, 1 }, found.groups:values())
    assert.same({ [1] = "g", [4] = "g" }, found.video_groups)
  end)

  it("warn when a test shot shares a group with training shots", function()
    local said = support.logged(function()
      read("file,label,split,group\n1/clip.mp4,a,train,g\n2/clip.mp4,b,test,g")
    end)
    assert.matches("labels.csv:3: .* optimistic", said)
  end)

  it("ignore spacing in a label, and warn of labels that differ only in spelling", function()
    local said, found = support.logged(function()
      return read('file,label\n1/clip.mp4,"a\nb"\n2/clip.mp4,a  b\n3/clip.mp4,A b.')
    end)
    assert.same({ "A b.", "a b" }, found.names)
    assert.matches("taken as two concepts", said)
  end)

  for text, message in pairs {
    ["file,label\nclip.mp4,a"] = ":2: 'clip.mp4' matches 12 files",
    ["file,label\n1/clip.mp4,a\nlip.mp4,a"] = ":3: no indexed path ends in 'lip.mp4'",
    ["file,label\n1/clip.mp4,a\27[0m"] = "holds a control character",
    ["file,label\n,a"] = ":2: the file is missing",
    ["file,label\n"] = "holds no labels",
    ["name,class\nx,a"] = "no header row",
    ["file,label,start\n1/clip.mp4,a,soon"] = "'soon' is not a time",
    ["file,label,start\n1/clip.mp4,a,31"] = "lasts 30.0 seconds",
    ["file,label,start,end\n1/clip.mp4,a,5,2"] = "the end comes before the start",
    ["file,label,split\n1/clip.mp4,a,tset"] = "'tset' is not a split",
    ["file,label,split\n1/clip.mp4,a,test\n1/clip.mp4,b,train"] = "is in split 'train' here",
    ["file,label,split\n1/clip.mp4,a,1\n2/clip.mp4,b,2\n3/clip.mp4,b,"] = "shot3_1 has none",
    ["file,label,split,group\n1/clip.mp4,a,1,g\n2/clip.mp4,b,2,g"] = ":3: fold 2 splits the group",
    ["shot,concept,judgement\nshot1_9,a,1"] = "has no shot 'shot1_9'",
    ["shot,concept,judgement\nshot1_1,a,0.5"] = "'0.5' is not a judgement",
    ["shot,concept,judgement\nshot1_1,a,1\nshot1_1,a,0"] = ":3: an earlier row judges shot1_1",
  } do
    it("refuse a file: " .. message, function()
      support.raises(message, read, text)
    end)
  end

  it("refuse a misspelt field in a table", function()
    support.raises("did you mean 'label'", labels.read, c, { { file = "1/clip.mp4", lable = "a" } })
  end)
end)
