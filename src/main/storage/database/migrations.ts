/** One page of the file. Part of the format. */
export const PADDING_BYTES = 4096;
/**
 * A column that fills a row's share of its b-tree page, so that the columns after it lie in overflow pages. When
 * SQLite moves rows between b-tree pages it leaves copies that `secure_delete` never reaches. An overflow page
 * belongs to one row, and is zeroed with it. Whatever a person can erase is therefore stored after this column.
 * The default is a literal, because `ADD COLUMN` takes no expression.
 */
const PADDING = `padding BLOB NOT NULL DEFAULT x'${'00'.repeat(PADDING_BYTES)}'`;

/**
 * The schema, as numbered steps: a database's `user_version` says how many it has had.
 * A released step is never edited. Add another.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE instance (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    token_secret TEXT NOT NULL,
    local_port INTEGER NOT NULL,
    remote_port INTEGER NOT NULL,
    active_workspace_id TEXT,
    welcomed INTEGER NOT NULL,
    close_explained INTEGER NOT NULL,
    window_width INTEGER NOT NULL,
    window_height INTEGER NOT NULL,
    window_maximized INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    folder TEXT NOT NULL,
    active_tab_id TEXT,
    teamwork INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE tabs (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    position INTEGER NOT NULL,
    title TEXT,
    layout TEXT NOT NULL CHECK (json_valid(layout)),
    focused_block_id TEXT NOT NULL,
    zoomed INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE blocks (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('term', 'agent', 'shared_shell')),
    parent_id TEXT REFERENCES blocks ON DELETE CASCADE,
    cwd TEXT NOT NULL,
    title TEXT,
    command TEXT CHECK (command IS NULL OR json_valid(command)),
    running TEXT,
    offer TEXT,
    private INTEGER NOT NULL DEFAULT 0,
    drawer_open INTEGER NOT NULL DEFAULT 0,
    drawer_ratio REAL,
    panels TEXT CHECK (panels IS NULL OR json_valid(panels)),
    taken_over INTEGER NOT NULL DEFAULT 0,
    terminal_taken_over INTEGER NOT NULL DEFAULT 0,
    provider TEXT,
    conversation_id TEXT,
    -- No foreign key: a pane stays guarded after its opener has closed.
    opened_by TEXT,
    teammate_in TEXT,
    worktree_path TEXT,
    worktree_repository TEXT,
    worktree_branch TEXT,
    log_erased_to INTEGER NOT NULL DEFAULT 0,
    CHECK ((kind = 'shared_shell') = (parent_id IS NOT NULL))
  ) STRICT;
  CREATE UNIQUE INDEX one_shared_shell_per_pane ON blocks (parent_id) WHERE kind = 'shared_shell';

  CREATE TABLE log_pages (
    block_id TEXT NOT NULL REFERENCES blocks ON DELETE CASCADE,
    page INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (block_id, page)
  ) STRICT;

  CREATE TABLE checkpoints (
    block_id TEXT PRIMARY KEY REFERENCES blocks ON DELETE CASCADE,
    log_offset INTEGER NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    snapshot BLOB NOT NULL
  ) STRICT;

  -- No foreign keys: a command outlives its shell and its pane.
  CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    shell_id TEXT NOT NULL,
    block_id TEXT NOT NULL,
    pane_name TEXT NOT NULL,
    command TEXT NOT NULL,
    truncated INTEGER NOT NULL,
    actor TEXT NOT NULL CHECK (actor IN ('human', 'agent', 'device')),
    cwd TEXT NOT NULL,
    exit_code INTEGER,
    started_ms INTEGER NOT NULL,
    duration_ms INTEGER
  ) STRICT;
  CREATE INDEX commands_by_shell ON commands (shell_id);

  CREATE VIRTUAL TABLE command_index USING fts5 (
    command, content = commands, content_rowid = id, tokenize = trigram, columnsize = 0
  );
  CREATE TRIGGER command_added AFTER INSERT ON commands BEGIN
    INSERT INTO command_index (rowid, command) VALUES (new.id, new.command);
  END;
  CREATE TRIGGER command_changed AFTER UPDATE ON commands WHEN old.command <> new.command BEGIN
    INSERT INTO command_index (command_index, rowid, command) VALUES ('delete', old.id, old.command);
    INSERT INTO command_index (rowid, command) VALUES (new.id, new.command);
  END;
  CREATE TRIGGER command_deleted AFTER DELETE ON commands BEGIN
    INSERT INTO command_index (command_index, rowid, command) VALUES ('delete', old.id, old.command);
  END;

  CREATE TABLE markers (marker TEXT PRIMARY KEY) STRICT;

  -- No foreign keys: a conversation outlives its pane for as long as that can be reopened.
  CREATE TABLE conversations (
    block_id TEXT PRIMARY KEY,
    draft TEXT NOT NULL,
    draft_attachments TEXT NOT NULL CHECK (json_valid(draft_attachments)),
    inline_bytes INTEGER NOT NULL,
    mode TEXT,
    cost_usd REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    unanswered INTEGER NOT NULL,
    queue TEXT NOT NULL CHECK (json_valid(queue))
  ) STRICT;

  CREATE TABLE subagents (
    block_id TEXT NOT NULL,
    id INTEGER NOT NULL,
    label TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('working', 'finished', 'stopped', 'failed')),
    error TEXT,
    PRIMARY KEY (block_id, id)
  ) STRICT;

  CREATE TABLE entries (
    block_id TEXT NOT NULL,
    -- 0 in the pane's own transcript.
    subagent INTEGER NOT NULL DEFAULT 0,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('user', 'assistant', 'thinking', 'tool', 'notice')),
    ms INTEGER NOT NULL,
    message_id TEXT,
    text TEXT NOT NULL,
    detail TEXT NOT NULL CHECK (json_valid(detail)),
    PRIMARY KEY (block_id, subagent, id)
  ) STRICT;
  CREATE INDEX entries_by_message ON entries (block_id, message_id) WHERE message_id IS NOT NULL;

  CREATE TABLE attachments (
    id TEXT PRIMARY KEY,
    bytes INTEGER NOT NULL,
    stored_ms INTEGER NOT NULL,
    used_ms INTEGER,
    decoded TEXT NOT NULL CHECK (json_valid(decoded))
  ) STRICT;

  CREATE TABLE attachment_uses (
    attachment_id TEXT NOT NULL REFERENCES attachments ON DELETE CASCADE,
    block_id TEXT NOT NULL,
    PRIMARY KEY (attachment_id, block_id)
  ) STRICT;

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token_sha256 TEXT NOT NULL UNIQUE,
    grant_name TEXT NOT NULL CHECK (grant_name IN ('view', 'type', 'owner')),
    paired_ms INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL
  ) STRICT;
  `,
  `
  CREATE TABLE extensions (
    name TEXT PRIMARY KEY,
    copy TEXT,
    state TEXT NOT NULL CHECK (state IN ('on', 'off', 'removed')),
    error TEXT
  ) STRICT;
  `,
  `
  ALTER TABLE blocks ADD COLUMN connection TEXT NOT NULL DEFAULT 'local';
  ALTER TABLE blocks ADD COLUMN remote_cwd TEXT;
  ALTER TABLE blocks ADD COLUMN durable INTEGER NOT NULL DEFAULT 0;
  `,
  `
  ALTER TABLE commands ADD COLUMN device_name TEXT;
  `,
  `
  CREATE TABLE durables (
    name TEXT PRIMARY KEY,
    block_id TEXT,
    connection TEXT NOT NULL,
    marker TEXT NOT NULL,
    position INTEGER NOT NULL,
    known TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE markers ADD COLUMN connection TEXT NOT NULL DEFAULT 'local';

  CREATE TABLE consents (
    block_id TEXT NOT NULL,
    connection TEXT NOT NULL,
    PRIMARY KEY (block_id, connection)
  ) STRICT;

  CREATE TABLE tool_instances (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    connection TEXT NOT NULL,
    device_id TEXT
  ) STRICT;
  `,
  `
  ALTER TABLE instance ADD COLUMN folder TEXT;
  ALTER TABLE blocks ADD COLUMN reopenings INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE blocks ADD COLUMN agent_cwd TEXT;
  ALTER TABLE blocks ADD COLUMN title_generated INTEGER NOT NULL DEFAULT 0;
  -- Format 6 did not record who made a title, but each that it generated has the agent's name in it.
  UPDATE blocks SET title_generated = 1 WHERE title IS NOT NULL AND (opened_by IS NOT NULL OR instr(title, CASE provider
    WHEN 'claude' THEN 'Claude Code' WHEN 'codex' THEN 'Codex' WHEN 'gemini' THEN 'Gemini CLI' ELSE provider END));
  ALTER TABLE conversations ADD COLUMN inline_pages INTEGER NOT NULL DEFAULT 0;
  -- Only a device with full control can have come from "tandem login". Its next call tells whether it did.
  ALTER TABLE devices ADD COLUMN remote INTEGER CHECK (remote IN (0, 1));
  UPDATE devices SET remote = 1 WHERE grant_name <> 'owner';
  UPDATE devices SET remote = 0 WHERE (SELECT remote_port FROM instance) = 0;

  -- A log with no block has been erased or has lost its pane. Its pages are deleted a few at a time.
  CREATE TABLE logs (
    id INTEGER PRIMARY KEY,
    block_id TEXT UNIQUE REFERENCES blocks ON DELETE SET NULL
  ) STRICT;
  INSERT INTO logs (block_id) SELECT id FROM blocks;
  -- Salvage runs with foreign keys off, and afterwards makes a pane for each log that has lost its own.
  INSERT OR IGNORE INTO logs (block_id) SELECT block_id FROM log_pages, pragma_foreign_keys WHERE NOT foreign_keys;

  ALTER TABLE log_pages RENAME TO old_log_pages;
  CREATE TABLE log_pages (
    log_id INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
    -- Only for salvage, should the log's own row be lost.
    block_id TEXT NOT NULL,
    page INTEGER NOT NULL,
    ${PADDING},
    data BLOB NOT NULL,
    PRIMARY KEY (log_id, page)
  ) STRICT;
  INSERT INTO log_pages (log_id, block_id, page, data)
    SELECT id, block_id, page, data FROM logs JOIN old_log_pages USING (block_id);
  DROP TABLE old_log_pages;

  ALTER TABLE checkpoints RENAME TO old_checkpoints;
  CREATE TABLE checkpoints (
    log_id INTEGER PRIMARY KEY REFERENCES logs ON DELETE CASCADE,
    log_offset INTEGER NOT NULL,
    rows INTEGER NOT NULL,
    cols INTEGER NOT NULL,
    ${PADDING},
    snapshot BLOB NOT NULL
  ) STRICT;
  INSERT INTO checkpoints (log_id, log_offset, rows, cols, snapshot)
    SELECT id, log_offset, rows, cols, snapshot FROM logs JOIN old_checkpoints USING (block_id);
  DROP TABLE old_checkpoints;

  ALTER TABLE blocks RENAME command TO old_command;
  ALTER TABLE blocks RENAME running TO old_running;
  ALTER TABLE blocks RENAME offer TO old_offer;
  ALTER TABLE blocks ADD COLUMN ${PADDING};
  ALTER TABLE blocks ADD COLUMN command TEXT CHECK (command IS NULL OR json_valid(command));
  ALTER TABLE blocks ADD COLUMN running TEXT;
  ALTER TABLE blocks ADD COLUMN offer TEXT;
  UPDATE blocks SET command = old_command, running = old_running, offer = old_offer;
  ALTER TABLE blocks DROP COLUMN old_command;
  ALTER TABLE blocks DROP COLUMN old_running;
  ALTER TABLE blocks DROP COLUMN old_offer;

  ALTER TABLE entries RENAME TO old_entries;
  CREATE TABLE entries (
    block_id TEXT NOT NULL,
    -- 0 in the pane's own transcript.
    subagent INTEGER NOT NULL DEFAULT 0,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('user', 'assistant', 'thinking', 'tool', 'notice')),
    ms INTEGER NOT NULL,
    message_id TEXT,
    -- Only for a call that used the shared shell, which is erased with that shell's output.
    padding BLOB,
    text TEXT NOT NULL,
    detail TEXT NOT NULL CHECK (json_valid(detail)),
    PRIMARY KEY (block_id, subagent, id)
  ) STRICT;
  INSERT INTO entries
    SELECT block_id, subagent, id, kind, ms, message_id,
      iif(detail ->> '$.tool.shared', zeroblob(${PADDING_BYTES}), NULL), text, detail
    FROM old_entries;
  DROP TABLE old_entries;
  CREATE INDEX entries_by_message ON entries (block_id, message_id) WHERE message_id IS NOT NULL;
  CREATE INDEX entries_by_kind ON entries (block_id, subagent, kind, id);

  -- Each row has the texts of 32 consecutive ids, as a JSON object, so that they share one padding.
  CREATE TABLE command_texts (
    page INTEGER PRIMARY KEY,
    ${PADDING},
    texts TEXT NOT NULL
  ) STRICT;
  INSERT INTO command_texts (page, texts)
    SELECT id / 32, json_group_object(id, json_object('command', command, 'cwd', cwd, 'pane_name', pane_name))
    FROM commands GROUP BY 1;
  DROP TRIGGER command_added;
  DROP TRIGGER command_changed;
  DROP TRIGGER command_deleted;
  DROP TABLE command_index;
  ALTER TABLE commands DROP COLUMN command;
  ALTER TABLE commands DROP COLUMN cwd;
  ALTER TABLE commands DROP COLUMN pane_name;
  ALTER TABLE commands ADD COLUMN masked INTEGER NOT NULL DEFAULT 0;

  CREATE INDEX commands_by_pane ON commands (block_id, shell_id = block_id);
  CREATE INDEX blocks_by_parent ON blocks (parent_id);
  CREATE INDEX attachment_uses_by_pane ON attachment_uses (block_id);
  `,
  `
  CREATE TABLE worktrees (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    repository TEXT NOT NULL,
    branch TEXT NOT NULL,
    owns_branch INTEGER NOT NULL,
    base TEXT,
    base_commit TEXT,
    workspace_id TEXT,
    port INTEGER NOT NULL,
    set_up TEXT NOT NULL CHECK (json_valid(set_up)),
    services TEXT NOT NULL CHECK (json_valid(services)),
    checks TEXT NOT NULL CHECK (json_valid(checks)),
    effort TEXT NOT NULL CHECK (json_valid(effort)),
    pull_request TEXT CHECK (pull_request IS NULL OR json_valid(pull_request)),
    landed TEXT CHECK (landed IS NULL OR json_valid(landed)),
    discarded TEXT CHECK (discarded IS NULL OR json_valid(discarded))
  ) STRICT;
  CREATE TABLE checked_repositories (repository TEXT PRIMARY KEY) STRICT;
  CREATE TABLE reviews (
    id TEXT PRIMARY KEY,
    viewed TEXT NOT NULL CHECK (json_valid(viewed)),
    looked TEXT,
    turn_start TEXT,
    turn_end TEXT
  ) STRICT;
  CREATE TABLE comments (
    id TEXT PRIMARY KEY,
    checkout TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    text TEXT NOT NULL,
    sent INTEGER NOT NULL,
    resolved INTEGER NOT NULL,
    basis TEXT NOT NULL
  ) STRICT;
  CREATE INDEX comments_by_checkout ON comments (checkout);
  CREATE TABLE trusted_commands (digest TEXT PRIMARY KEY, repository TEXT NOT NULL) STRICT;
  ALTER TABLE blocks ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE blocks ADD COLUMN of_project INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE blocks ADD COLUMN first_message TEXT;
  `,
  `
  ALTER TABLE blocks ADD COLUMN status TEXT CHECK (status IS NULL OR json_valid(status));
  ALTER TABLE blocks ADD COLUMN drawer_running TEXT;
  ALTER TABLE blocks ADD COLUMN drawer_offer TEXT;
  CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    block_id TEXT NOT NULL,
    source TEXT NOT NULL CHECK (source IN ('pane', 'drawer', 'service', 'check')),
    status TEXT NOT NULL CHECK (status IN ('needs_input', 'done', 'failed')),
    at_ms INTEGER NOT NULL,
    read INTEGER NOT NULL,
    ${PADDING},
    message TEXT
  ) STRICT;
  `,
  `
  ALTER TABLE blocks ADD COLUMN launch TEXT NOT NULL DEFAULT '{}' CHECK (json_valid(launch));
  ALTER TABLE blocks ADD COLUMN typed_agent TEXT CHECK (typed_agent IS NULL OR json_valid(typed_agent));
  ALTER TABLE blocks ADD COLUMN told_to INTEGER NOT NULL DEFAULT 0;
  UPDATE blocks SET told_to = (SELECT coalesce(max(id), 0) FROM commands);
  ALTER TABLE blocks ADD COLUMN manager INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE commands ADD COLUMN log_start INTEGER;
  ALTER TABLE commands ADD COLUMN log_end INTEGER;
  CREATE INDEX commands_by_offset ON commands (shell_id, log_start);
  ALTER TABLE conversations ADD COLUMN context TEXT CHECK (context IS NULL OR json_valid(context));
  CREATE TABLE launch_options (
    project TEXT NOT NULL,
    provider TEXT NOT NULL,
    options TEXT NOT NULL CHECK (json_valid(options)),
    PRIMARY KEY (project, provider)
  ) STRICT;
  CREATE TABLE kept_transcripts (
    id TEXT PRIMARY KEY,
    provider TEXT NOT NULL,
    conversation_id TEXT,
    cwd TEXT NOT NULL,
    project TEXT NOT NULL,
    updated_ms INTEGER NOT NULL,
    closed_ms INTEGER NOT NULL,
    reopenings INTEGER NOT NULL,
    private INTEGER NOT NULL,
    launch TEXT NOT NULL CHECK (json_valid(launch)),
    ${PADDING},
    title TEXT NOT NULL,
    first_message TEXT NOT NULL
  ) STRICT;
  CREATE TABLE machines (id TEXT PRIMARY KEY, connection TEXT NOT NULL, home TEXT, device_id TEXT, token TEXT) STRICT;
  ALTER TABLE instance ADD COLUMN active_machine_id TEXT;
  ALTER TABLE instance ADD COLUMN windows TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(windows));
  UPDATE instance SET windows = json_array(json_object('width', window_width, 'height', window_height,
    'maximized', json(iif(window_maximized, 'true', 'false')), 'place', ''));
  ALTER TABLE instance DROP COLUMN window_width;
  ALTER TABLE instance DROP COLUMN window_height;
  ALTER TABLE instance DROP COLUMN window_maximized;
  ALTER TABLE markers ADD COLUMN seen TEXT NOT NULL DEFAULT '';
  -- A shared shell ran where its pane does, unless it was asked for elsewhere, which was not recorded.
  UPDATE blocks SET connection = pane.connection FROM blocks AS pane WHERE pane.id = blocks.parent_id;
  `,
];
