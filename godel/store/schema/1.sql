-- One row. `revision` counts edits that change what is trained on; `edits` counts all that a Router must see.
CREATE TABLE corpus (
    revision INTEGER NOT NULL DEFAULT 0,
    edits INTEGER NOT NULL DEFAULT 0,
    none_label TEXT,
    own_test_file INTEGER NOT NULL DEFAULT 0
);
INSERT INTO corpus DEFAULT VALUES;

-- The only place where users' texts are kept. Ids are never reused, since evidence refers to them.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    -- Equal for near-duplicates, whatever families the user named.
    shape TEXT NOT NULL
);
CREATE INDEX texts_by_shape ON texts (shape);

CREATE TABLE routes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL DEFAULT '',
    read_only INTEGER NOT NULL DEFAULT 0
);

-- Folds 0 to 4; 5 is the test slice.
CREATE TABLE families (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    fold INTEGER NOT NULL
);

-- Here and below, route 0 is *none*.
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    route INTEGER NOT NULL,
    family INTEGER NOT NULL REFERENCES families,
    origin TEXT NOT NULL,
    file TEXT,
    line INTEGER,
    UNIQUE (text, route)
);
CREATE INDEX examples_by_route ON examples (route, family);
CREATE INDEX examples_by_family ON examples (family);

-- Exact answers, from `teach` and `pin`.
CREATE TABLE taught (
    text INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    route INTEGER NOT NULL,
    goal INTEGER NOT NULL
);

-- An example that only an agent's call vouches for gives way to any other label, whoever adds that.
CREATE TRIGGER calls_yield_to_examples AFTER INSERT ON examples
    BEGIN DELETE FROM examples WHERE text = new.text AND route != new.route AND origin = 'call'; END;
CREATE TRIGGER calls_yield_to_answers AFTER INSERT ON taught
    BEGIN DELETE FROM examples WHERE text = new.text AND route != new.route AND origin = 'call'; END;

-- Requests that came without a label.
CREATE TABLE traffic (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text INTEGER NOT NULL UNIQUE REFERENCES texts ON DELETE CASCADE
);

-- `shape` is equal for episodes with the same tools and argument names, `variety` if their values are equal too.
CREATE TABLE episodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    success INTEGER NOT NULL,
    shape TEXT NOT NULL,
    variety TEXT NOT NULL,
    tools TEXT NOT NULL,
    calls TEXT NOT NULL
);
CREATE INDEX episodes_by_shape ON episodes (success, shape, variety);
CREATE INDEX episodes_by_text ON episodes (text);

-- Python functions that a program registered. `location` is null for one that cannot be imported.
CREATE TABLE tools (name TEXT PRIMARY KEY, location TEXT, read_only INTEGER NOT NULL);

-- The route of each tool that the gateway has seen, a hash of its definition, and the revision that took that in.
CREATE TABLE tool_routes (
    tool TEXT PRIMARY KEY,
    route INTEGER NOT NULL,
    definition TEXT NOT NULL,
    revision INTEGER NOT NULL
);

-- The program of each trial that had one. It goes with the episode whose arguments it holds.
CREATE TABLE drafts (
    line INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    program TEXT NOT NULL,
    episode INTEGER REFERENCES episodes ON DELETE CASCADE
);
CREATE INDEX drafts_by_name ON drafts (kind, name);
CREATE INDEX drafts_by_episode ON drafts (episode);

-- The route that was made for a skill. The row outlasts a rollback, so that the route can get its id back.
CREATE TABLE skill_routes (skill TEXT PRIMARY KEY, route INTEGER NOT NULL);

-- What `review` asked. For a pending trial, `sides` holds both answers as they were when it was drawn.
CREATE TABLE questions (
    text INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    kind TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    pending INTEGER,
    sides TEXT
);

-- In the order answered: 1 if only the pending candidate was right, -1 if only the router in force, else 0.
CREATE TABLE bets (id INTEGER PRIMARY KEY, pending INTEGER NOT NULL, gain INTEGER NOT NULL);
CREATE INDEX bets_by_trial ON bets (pending);

-- At most one row: the ledger line that made a trial pending, its candidate as last refitted, and the head then.
CREATE TABLE pending (line INTEGER PRIMARY KEY, variant TEXT NOT NULL, beside TEXT NOT NULL, promise REAL NOT NULL);

-- The other columns are computed from `line`, so the hash covers all that the rotation reads.
CREATE TABLE ledger (
    number INTEGER PRIMARY KEY,
    line TEXT NOT NULL,
    hash TEXT NOT NULL,
    axis TEXT AS (json_extract(line, '$.axis')) STORED,
    outcome TEXT AS (json_extract(line, '$.outcome')) STORED,
    key TEXT AS (json_extract(line, '$.key')) STORED,
    body INTEGER AS (json_extract(line, '$.body')) STORED,
    settles INTEGER AS (json_extract(line, '$.settles')) STORED
);
CREATE UNIQUE INDEX ledger_by_key ON ledger (key);
CREATE INDEX ledger_by_body ON ledger (body, axis, outcome, settles);
CREATE INDEX ledger_by_outcome ON ledger (outcome, axis, settles);
CREATE TRIGGER ledger_is_never_edited BEFORE UPDATE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_is_never_cut BEFORE DELETE ON ledger
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- One row. `lines` and `tip` repeat the ledger's end, so that a lost last line shows.
CREATE TABLE head (variant TEXT, lines INTEGER NOT NULL, tip TEXT NOT NULL);
INSERT INTO head VALUES (NULL, 0, '');

CREATE TABLE test_reads (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    variant TEXT NOT NULL,
    after_line INTEGER NOT NULL,
    last_family INTEGER NOT NULL,
    stale INTEGER NOT NULL,
    examples INTEGER,
    accuracy REAL
);

CREATE TABLE nights (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    missed INTEGER NOT NULL,
    trials INTEGER NOT NULL,
    adoptions INTEGER NOT NULL,
    reason TEXT NOT NULL
);
