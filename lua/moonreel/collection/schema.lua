-- The catalogue's tables. doc/formats.md describes the whole collection.
local schema = {}

schema.VERSION = 1
schema.APPLICATION_ID = 0x4D52454C -- "MREL"

schema.TABLES = [[
CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Every file under data/. They never change, and are deleted once nothing refers to them.
CREATE TABLE files (name TEXT PRIMARY KEY, bytes INTEGER NOT NULL, digest TEXT NOT NULL)
  WITHOUT ROWID;

CREATE TABLE videos (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'pending',  -- pending, refused or indexed
  problem TEXT,
  kind TEXT,                              -- video, image or audio
  whole INTEGER NOT NULL DEFAULT 0,
  given INTEGER NOT NULL DEFAULT 0,       -- its shots are from a master shot reference
  pictures TEXT NOT NULL DEFAULT 'file',  -- where its frames come from: file, key frames or none
  detached INTEGER NOT NULL DEFAULT 0,    -- there is no such file; the path is only a name
  bytes INTEGER, modified REAL, digest TEXT,
  duration REAL, frames INTEGER, width INTEGER, height INTEGER,
  has_audio INTEGER NOT NULL DEFAULT 0,
  subtitles BLOB,                         -- the embedded streams, packed
  group_name TEXT,                        -- videos of one group never span folds
  encoded_to INTEGER NOT NULL DEFAULT 0   -- it has every feature up to this id
);
CREATE INDEX videos_by_path ON videos (path);
CREATE INDEX videos_by_size ON videos (bytes);
CREATE INDEX videos_by_group ON videos (group_name) WHERE group_name IS NOT NULL;

-- A shot's position is its rank by serial. A video's shots have consecutive serials.
CREATE TABLE shots (
  serial INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
  number INTEGER NOT NULL,
  first_frame INTEGER, last_frame INTEGER,
  start REAL NOT NULL, stop REAL NOT NULL, key_time REAL,
  UNIQUE (video, number)
);

-- Image files that stand for a shot, its representative one first.
CREATE TABLE key_frames (
  shot INTEGER NOT NULL REFERENCES shots ON DELETE CASCADE,
  number INTEGER NOT NULL,
  path TEXT NOT NULL,
  PRIMARY KEY (shot, number)
) WITHOUT ROWID;

CREATE TABLE thumbnails (
  shot INTEGER PRIMARY KEY REFERENCES shots ON DELETE CASCADE,
  jpeg BLOB NOT NULL
);

-- A name has several rows while a newer version is being encoded, or an older one serves detectors.
CREATE TABLE features (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  fingerprint TEXT NOT NULL UNIQUE,
  recipe BLOB NOT NULL,
  dims INTEGER NOT NULL, type TEXT NOT NULL, kernel TEXT NOT NULL,
  assets_file TEXT REFERENCES files,
  sampled_seconds REAL,                   -- how much footage its assets were learnt from
  basis_file TEXT REFERENCES files,       -- of the compact embedding
  retired INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE feature_segments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  feature INTEGER NOT NULL REFERENCES features ON DELETE CASCADE,
  values_file TEXT NOT NULL REFERENCES files,  -- frames x dims
  shots_file TEXT NOT NULL REFERENCES files,   -- each row's serial; a shot's key frame comes first
  compact_file TEXT REFERENCES files           -- key frames only
);
CREATE INDEX feature_segments_by_feature ON feature_segments (feature);

-- Detectors that were trained, and are scored, together.
CREATE TABLE detector_sets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  model_file TEXT REFERENCES files,
  scored_to INTEGER NOT NULL DEFAULT 0    -- the last serial that it has seen
);

CREATE TABLE detector_features (
  detector_set INTEGER NOT NULL REFERENCES detector_sets ON DELETE CASCADE,
  feature INTEGER NOT NULL REFERENCES features
);

CREATE TABLE concepts (
  name TEXT PRIMARY KEY,
  detector_set INTEGER NOT NULL REFERENCES detector_sets,
  slot INTEGER NOT NULL,                  -- its row in the set's score segments
  about BLOB NOT NULL                     -- counts, held-out AP and so on, packed
) WITHOUT ROWID;

CREATE TABLE score_segments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  detector_set INTEGER NOT NULL REFERENCES detector_sets ON DELETE CASCADE,
  values_file TEXT NOT NULL REFERENCES files,  -- concepts x shots
  shots_file TEXT NOT NULL REFERENCES files
);

-- A video has one for each sidecar, embedded stream and imported file.
CREATE TABLE transcripts (
  id INTEGER PRIMARY KEY,
  video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
  name TEXT NOT NULL,                     -- the file's path, or the stream
  origin TEXT NOT NULL,                   -- sidecar, embedded or import
  signature TEXT NOT NULL,                -- a checksum of the source
  language TEXT NOT NULL,
  stated INTEGER NOT NULL,                -- 0 if the language is a guess
  wording TEXT NOT NULL,                  -- a checksum of the text without its spacing
  cues INTEGER NOT NULL,
  times BLOB NOT NULL,                    -- each cue's start and stop, as little-endian doubles
  lines TEXT NOT NULL,                    -- a cue a line
  UNIQUE (video, name)
);

-- Every action of every session. Entries name shots by id, so they outlive any change to these.
CREATE TABLE session_log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL,
  entry BLOB NOT NULL                     -- its time, the action and what it gave, packed
);
CREATE INDEX session_log_by_session ON session_log (session);

-- Files that only save time, and are rebuilt when their key no longer fits.
CREATE TABLE derived (name TEXT PRIMARY KEY, key TEXT NOT NULL, file TEXT NOT NULL REFERENCES files)
  WITHOUT ROWID;
]]

return schema
