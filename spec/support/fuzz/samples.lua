-- A small good file of each text format that moonreel parses. The shots are those of the tour.
return {
  ["run.txt"] = "1 Q0 s1 1 2.5 tag\n1 Q0 s2 2 -1e-3 tag\n# note\n2\tQ0\ts1\t1\t7\ttag\n",
  ["run.xml"] = [[<videoAdhocSearchRunResult pid="x"><videoAdhocSearchTopicResult tNum="1">
<item seqNum="1" shotId="s1"/><item seqNum="2" shotId="s2"/>
</videoAdhocSearchTopicResult></videoAdhocSearchRunResult>]],
  ["qrels.txt"] = "1 0 s1 1\n1 0 s2 0\n2 0 s1 -1\n2 0 s3 2\n",
  ["qrels.strata"] = "1 0 s1 1 1\n1 0 s2 2 -1\n1 0 s3 2 0\n",
  ["letor.txt"] = "2 qid:1 1:0.5 3:1e2 # a\n0 qid:1 1:-0.1\n1 qid:b 2:3\n",
  ["libsvm.txt"] = "0 1:0.5 3:2\n-1 qid:3 2:1e-3 # note\n",
  ["ids.txt"] = 'shot\ns1\n"s2"\n',
  ["topics.txt"] = "1\tFind shots of a dog\n2 a cat\n",
  ["topics.csv"] = 'id,text,concepts,examples,text_de\n1,"a dog, barking",dog;cat,s1 s2;a.mp4@1.5-3,Hund\n',
  ["topics.xml"] = [[<videoTopics><videoTopic num="0221"><textDescription text="a door"/>
<videoExample src="a.mp4" start="03m32.120s" stop="1h02m"/><imageExample src="b.jpg"/>
</videoTopic></videoTopics>]],
  ["labels-of-shots.csv"] = "shot,concept,judgement,split\ns1,dog,1,1\ns5,dog,N,2\ns9,dog,P,test\n",
  ["labels-of-files.csv"] = 'file;label;start;end;group\nv1.mp4;dog;1;2,5;a\n"v2.mp4";cat;;;b\n',
  ["cues.srt"] = "1\n00:00:01,000 --> 00:00:02,500\n<i>A dog</i> &amp; {\\an8}[door]\n\n"
    .. "2\n00:00:02,500 --> 00:00:04,000\n- ANN: (sighs) hello\n",
  ["cues.vtt"] = "WEBVTT\nLanguage: en\n\nNOTE x\n\n00:01.000 --> 00:02.000 align:start\n"
    .. "<v Ann>a<00:00:01.500><c> dog</c> &#233;\n\n00:02.000 --> 00:03.000\na dog\nruns\n",
  ["cues.ass"] = "[Events]\nFormat: Layer, Start, End, Text\n"
    .. "Dialogue: 0,0:00:01.00,0:00:02.50,{\\p1}m 0{\\p0}A\\Ndog, here\n",
  ["cues.json"] = [[{"language": "en", "segments": [{"start": 0.5, "end": 2, "text": "a dog",
"words": [{"start": 0.5, "end": 1, "word": "a"}]}, {"offsets": {"from": 2000, "to": 3000}, "text": "b"}]}]],
  ["cues.ctm"] = ";; note\nv1 1 0.50 0.25 dog 0.9\nv1 1 0.80 0.20 <unk>\n",
  ["said.csv"] = 'shot,text,language\ns1,"a ""big"" dog",en\ns2,een kat,nl\n',
  ["documents.tsv"] = "a\tbig dogs\nb\ta cat\n",
  ["shots.txt"] = "frames\n0 33\n33 70\n71 90\n",
  ["shots.tsv"] = "startframe\tstarttime\tendframe\tendtime\n0\t0.0\t9\t0.4\n10\t0.4\t20\t0,8\n",
  ["shots.csv"] = "Timecode List:,00:00:01.000\nScene Number,Start Frame,Start Time (seconds),End Frame,"
    .. "End Time (seconds),Length (frames)\n1,1,0.000,25,1.000,25\n2,26,1.000,50,2.000,25\n",
  ["shots.xml"] = [[<Mpeg7><MediaUri>a.mpg</MediaUri><VideoSegment id="shot1_1">
<MediaTimePoint>T00:00:00:0F30000</MediaTimePoint><MediaDuration>PT16S4484N30000F</MediaDuration>
<VideoSegment id="shot1_1_RKF"><MediaTimePoint>T00:00:08:1F25</MediaTimePoint></VideoSegment>
</VideoSegment></Mpeg7>]],
  ["scores-wide.csv"] = "shot,sky,sea\ns1,0.5,1e-3\ns2,,NaN\n",
  ["scores-long.csv"] = "shot;concept;score\ns1;sky;0,5\ns2;sky;-2\n",
}
