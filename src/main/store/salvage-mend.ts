// Makes the rows that were salvaged agree with each other, so that none is cleaned up for want of a lost one.
import { homedir } from 'node:os';
import type Sqlite from 'better-sqlite3';
import { LOG_BYTES } from '@shared/limits';
import { PAGE_BYTES } from './log-store';

/** CAN ends any sequence that the loss has cut short. */
const LOST_OUTPUT =
  '\x18\x1b[0m\r\n\x1b[2m── some output was lost when the database was damaged ──\x1b[0m\r\n';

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
         name IS NOT NULL, coalesce(connection, 'local')
       FROM named LEFT JOIN durables ON block_id = id
       LEFT JOIN (SELECT layout, folder FROM tabs JOIN workspaces ON workspaces.id = workspace_id) ON instr(layout, id)
       WHERE id IS NOT NULL`,
    )
    .run(unknownFolder, homedir());
}

/** Of a block's logs, all but the last have been erased. */
function restoreLogs(sqlite: Sqlite.Database): void {
  sqlite.exec('INSERT OR IGNORE INTO logs SELECT max(log_id), block_id FROM log_pages GROUP BY block_id');
}

/** A log is read back only as far as its last hole, so each hole becomes a line that says what happened. */
function fillLogs(sqlite: Sqlite.Database): void {
  const holes = sqlite
    .prepare<[], { log: number; block: string; page: number; next: number }>(
      `SELECT * FROM (SELECT log_id AS log, block_id AS block, page,
         lead(page) OVER (PARTITION BY log_id ORDER BY page) AS next
       FROM log_pages) WHERE next > page + 1 AND next <= page + ${LOG_BYTES / PAGE_BYTES}`,
    )
    .all();
  const insert = sqlite.prepare('INSERT INTO log_pages (log_id, block_id, page, data) VALUES (?, ?, ?, ?)');
  for (const { log, block, page, next } of holes) {
    for (let lost = page + 1; lost < next; lost++) {
      const data = Buffer.alloc(PAGE_BYTES);
      if (lost === next - 1) data.write(LOST_OUTPUT, PAGE_BYTES - Buffer.byteLength(LOST_OUTPUT));
      insert.run(log, block, lost, data);
    }
  }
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
    if (damaged.has('log_pages')) fillLogs(sqlite);
    dropOrphans(sqlite);
  })();
}
