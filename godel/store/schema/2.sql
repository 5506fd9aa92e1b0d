-- Format 2: the corpus becomes a record of who said what, from which the examples are derived.

-- A router that was fitted on a revision before `due` needs a refit. Waiting imports ask for their own.
ALTER TABLE corpus ADD COLUMN due INTEGER NOT NULL DEFAULT 0;
-- The revision at which the user last changed what a right call is: by a schema, or by undoing arguments.
ALTER TABLE corpus ADD COLUMN redefined INTEGER NOT NULL DEFAULT 0;
-- The key of the hashes in `forgotten`.
ALTER TABLE corpus ADD COLUMN secret BLOB;
UPDATE corpus SET due = revision, secret = randomblob(32);

-- A file or folder that was given to `init` or `add`. `revision` is that of the corpus when it last began to wait,
-- and `line` the ledger line that last judged it.
CREATE TABLE imports (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    time TEXT,
    rows INTEGER NOT NULL,
    sync INTEGER NOT NULL DEFAULT 0,
    accepted INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    line INTEGER
);

-- Each time that a text was given a label, by an import or (with no import) by a lesson, a skill or an agent.
CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER REFERENCES imports,
    text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    route INTEGER NOT NULL,
    -- Both are null for a pin, which is no example.
    family INTEGER REFERENCES families,
    origin TEXT,
    -- Null unless the label is the text's exact answer.
    goal INTEGER,
    -- Whether it takes the place of the text's other labels.
    replaces INTEGER NOT NULL DEFAULT 0,
    file TEXT,
    line INTEGER,
    -- user, model, agent or godel.
    labeller TEXT NOT NULL,
    -- The last request that had arrived.
    after_arrival INTEGER NOT NULL DEFAULT 0,
    -- The text as it was written, if `texts` spells it otherwise.
    written TEXT,
    -- JSON, or null if it says nothing of arguments. Its marks count in the spelling of `texts`.
    annotation TEXT,
    -- Whether it is an example now. This and `taught` are derived from the claims.
    stands INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX claims_by_text ON claims (text, stands);
CREATE INDEX claims_by_import ON claims (import);
CREATE INDEX claims_by_route ON claims (route, stands, family, origin);
CREATE INDEX claims_by_family ON claims (family, stands);

-- What an import, or with none the user, said of a route. `routes` is derived from these.
CREATE TABLE declarations (
    id INTEGER PRIMARY KEY,
    import INTEGER REFERENCES imports,
    route INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    -- Given if this is a reason for the route to exist.
    name TEXT,
    description TEXT,
    read_only INTEGER,
    -- Both are JSON. The second is the user's word on which arguments are required: true or false, by name.
    schema TEXT,
    required TEXT,
    file TEXT,
    -- The name of the tool, if the file gave its definition.
    tool TEXT
);
CREATE INDEX declarations_by_route ON declarations (route, import);
CREATE INDEX declarations_of_tools ON declarations (id) WHERE tool IS NOT NULL;

-- The sentence templates that a file gave a route, as JSON.
CREATE TABLE templates (
    id INTEGER PRIMARY KEY,
    declaration INTEGER NOT NULL UNIQUE REFERENCES declarations ON DELETE CASCADE,
    blocks TEXT NOT NULL
);

-- `gone`: a synced file no longer has it, and `undo` may bring it back.
ALTER TABLE routes ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE routes ADD COLUMN schema TEXT;

-- What a route was called before, and the routes that were merged into it, which older variants still know.
CREATE TABLE former_names (
    name TEXT PRIMARY KEY,
    route INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    merged INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE former_ids (id INTEGER PRIMARY KEY, route INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE);

-- One keyed hash for each forgotten text, so that no file revives it.
CREATE TABLE forgotten (hash BLOB PRIMARY KEY) WITHOUT ROWID;

-- The values that an argument may take, such as rooms, as an import or (with none) the user gave them.
-- `list` is JSON. It comes last, so that the other columns are read without it.
CREATE TABLE value_lists (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    import INTEGER REFERENCES imports,
    file TEXT,
    digest TEXT NOT NULL,
    list TEXT NOT NULL
);

-- Every request, repeats included. Audit rows are drawn in the order of `lot`, which is random.
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    lot INTEGER NOT NULL,
    context TEXT
);
CREATE INDEX arrivals_by_text ON arrivals (text);
INSERT INTO arrivals (text, lot) SELECT text, abs(random() % 4294967296) FROM traffic ORDER BY id;

-- An arrival that was drawn, and the decision on it, made without its label and before any target precision.
-- Its label is whatever the corpus says of its text. `chance` is that of being drawn, where chances differ.
CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    arrival INTEGER NOT NULL UNIQUE,
    text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    asked INTEGER NOT NULL,
    variant TEXT NOT NULL,
    route INTEGER NOT NULL,
    ready INTEGER NOT NULL,
    assurance REAL NOT NULL,
    calls TEXT,
    chance REAL
);
CREATE INDEX audits_by_text ON audits (text);

-- Each file of format 1 becomes an import. The tools of one servers' file were FILE#TOOL.
CREATE TEMP TABLE sources AS SELECT id,
    CASE WHEN origin = 'definition' AND instr(file, '#') AND EXISTS (SELECT 1 FROM tool_routes t WHERE t.route = e.route)
        THEN rtrim(rtrim(file, replace(file, '#', '')), '#') ELSE plain_path(file) END AS source,
    -- What it gave after the last fit is another, which waits, so that a bad one blocks nothing. But a later import
    -- would replace a tool's older rows, or the other label that the same file gave a text, so those stay together.
    iif(id > last_fitted() AND NOT EXISTS (
        SELECT 1 FROM examples old WHERE old.text = e.text AND old.file IS NOT NULL AND old.id <= last_fitted()
            AND plain_path(old.file) = plain_path(e.file)
    ) AND NOT (origin = 'definition' AND route IN (
        SELECT route FROM examples WHERE origin = 'definition' AND id <= last_fitted()
    )), 'waiting', 'learned') AS state,
    origin != 'file' OR (SELECT fold FROM families WHERE id = family) < 5 AS is_trained_on
    FROM examples e WHERE file IS NOT NULL;
-- No fit ever has the test rows.
UPDATE sources SET state = 'learned'
    WHERE source NOT IN (SELECT source FROM sources WHERE state = 'waiting' AND is_trained_on);
INSERT INTO imports (source, rows, state) SELECT source, 0, state FROM sources GROUP BY source, state ORDER BY min(id);

-- Variants name examples by id, so the ids stay, and none that was ever used comes again.
INSERT INTO claims (id, import, text, route, family, origin, file, line, labeller, stands)
    SELECT e.id, i.number, e.text, e.route, e.family, e.origin, plain_path(e.file), e.line,
        CASE e.origin WHEN 'call' THEN 'agent' WHEN 'definition' THEN 'godel' WHEN 'skill' THEN 'godel' ELSE 'user' END, 1
    FROM examples e LEFT JOIN sources s USING (id) LEFT JOIN imports i USING (source, state);
DELETE FROM sqlite_sequence WHERE name = 'claims';
INSERT INTO sqlite_sequence SELECT 'claims', seq FROM sqlite_sequence WHERE name = 'examples';
-- A tool has one definition, so all its rows go to the last import that gave any.
UPDATE claims SET import = tools.import
    FROM (SELECT route, max(import) AS import FROM claims WHERE origin = 'definition' GROUP BY route) tools
    WHERE claims.route = tools.route AND origin = 'definition';
UPDATE imports SET rows = (SELECT count(*) FROM claims WHERE import = number);
-- Format 1 does not say when a request was labelled. To count it as late cannot flatter the router.
UPDATE claims SET after_arrival = (SELECT count(*) FROM arrivals) WHERE origin IN ('correction', 'question');
INSERT INTO claims (text, route, goal, labeller, after_arrival)
    SELECT text, route, goal, 'user', (SELECT count(*) FROM arrivals) FROM taught;

INSERT INTO declarations (import, route, name, file, tool)
    SELECT import, route, name, file, max(iif(origin = 'definition', name, NULL))
    FROM claims JOIN routes ON routes.id = route GROUP BY import, route, file ORDER BY min(claims.id);
INSERT INTO declarations (route, name, description, read_only)
    SELECT id, CASE WHEN id NOT IN (SELECT route FROM claims) THEN name END, description, read_only FROM routes;

DROP TABLE sources;
DROP TRIGGER calls_yield_to_answers;
DROP TABLE examples;
CREATE VIEW examples AS SELECT id, text, route, family, origin, file, line, labeller FROM claims WHERE stands = 1;

-- Seconds since 1970. Null where nobody knows when it happened.
ALTER TABLE episodes ADD COLUMN time INTEGER;

-- Tools that a program calls, and that their server did not list when it was last asked.
CREATE TABLE gone_tools (name TEXT PRIMARY KEY);

-- How often something was erased, and after which of those the files were last rid of it. Format 1 kept secrets, and
-- variants that were fitted on forgotten texts, so its first night looks for them.
ALTER TABLE corpus ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE corpus ADD COLUMN swept INTEGER NOT NULL DEFAULT 0;
UPDATE corpus SET erasures = EXISTS (SELECT 1 FROM ledger);

-- Artefacts that hold something of an erased text, until every variant that has one is retired.
CREATE TABLE tainted (artefact TEXT PRIMARY KEY) WITHOUT ROWID;
