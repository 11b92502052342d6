// Makes the rows that were salvaged agree with each other, so that none is cleaned up for want of a lost one.
import { homedir } from 'node:os';
import type Sqlite from 'better-sqlite3';

function restoreWorkspaces(sqlite: Sqlite.Database): void {
  sqlite
    .prepare(
      `INSERT INTO workspaces (id, name, folder, active_tab_id, teamwork)
       SELECT workspace_id, 'Recovered ' || row_number() OVER (), coalesce(cwd, ?), tabs.id, 0
       FROM tabs LEFT JOIN blocks ON blocks.id = focused_block_id
       WHERE workspace_id NOT IN (SELECT id FROM workspaces) GROUP BY workspace_id`,
    )
    .run(homedir());
}

/**
 * Makes a pane for each that a tab, a drawer, a log or a conversation still names. Nothing says whether it was
 * private, so it is. A shell gets its workspace's folder. An agent gets one that does not exist, and so does not start.
 */
function restorePanes(sqlite: Sqlite.Database, unknownFolder: string): void {
  sqlite
    .prepare(
      `WITH talking (id) AS (SELECT block_id FROM conversations UNION SELECT block_id FROM entries),
       named (id) AS (
         SELECT node.value FROM tabs, json_tree(layout) AS node WHERE node.key = 'pane'
         UNION SELECT parent_id FROM blocks UNION SELECT block_id FROM logs UNION SELECT id FROM talking)
       INSERT OR IGNORE INTO blocks (id, kind, cwd, private, drawer_ratio, durable, connection)
       SELECT id, iif(id IN talking, 'agent', 'term'), iif(id IN talking, ?, coalesce(folder, ?)), 1, 0.4,
         EXISTS (SELECT 1 FROM durables WHERE block_id = named.id), coalesce(connection, 'local')
       FROM named LEFT JOIN durables ON block_id = id AND NOT instr(known, '"drawer":')
       LEFT JOIN (SELECT layout, folder FROM tabs JOIN workspaces ON workspaces.id = workspace_id) ON instr(layout, id)
       WHERE id IS NOT NULL`,
    )
    .run(unknownFolder, homedir());
}

/** Of a block's logs, all but the last have been erased. */
function restoreLogs(sqlite: Sqlite.Database): void {
  sqlite.exec('INSERT OR IGNORE INTO logs SELECT max(log_id), block_id FROM log_pages GROUP BY block_id');
}

function dropOrphans(sqlite: Sqlite.Database): void {
  const orphans = sqlite.prepare<[], { table: string; rowid: number }>('PRAGMA foreign_key_check').all();
  for (const { table, rowid } of orphans) sqlite.prepare(`DELETE FROM ${table} WHERE rowid = ?`).run(rowid);
}

/** `sqlite` has the current format. `damaged` names the tables that may have lost rows. */
export function mend(sqlite: Sqlite.Database, damaged: ReadonlySet<string>, unknownFolder: string): void {
  sqlite.transaction(() => {
    restoreWorkspaces(sqlite);
    if (damaged.has('logs')) restoreLogs(sqlite);
    if (damaged.has('blocks')) restorePanes(sqlite, unknownFolder);
    dropOrphans(sqlite);
  })();
}
