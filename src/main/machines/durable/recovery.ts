// At start, makes the database agree with the durable shells that are on disk. A shell is ended only on a record that
// says so. If the database has lost a shell or its pane, the shell gets a new pane, where the person can close it.
import { randomUUID } from 'node:crypto';
import { sortBy } from 'es-toolkit';
import { LOCAL } from '@shared/connection';
import { PaneId } from '@shared/ids';
import type { DurableRecord } from '../../storage/database/durable-store';
import type { Store } from '../../storage/database/store';
import { factsIn, FIRST_POSITION, type ShellFacts, NO_FACTS, partOf } from './facts';
import type { RecordFiles } from './record-files';

export interface Recovery {
  /** Shells whose panes were closed, or are no longer kept running. */
  unwanted: DurableRecord[];
  wanted: DurableRecord[];
  /** How many of the wanted shells have been given a new pane. */
  found: number;
}

const newPaneId = (): PaneId => PaneId.parse(randomUUID());

function blankRecord(name: string): DurableRecord {
  return {
    name,
    pane: newPaneId(),
    connection: LOCAL,
    marker: randomUUID(),
    position: FIRST_POSITION,
    known: '',
  };
}

/** A pane has room for one shell of its own and one in its drawer. */
const slotOf = (pane: PaneId | null, known: ShellFacts): string => `${pane} ${partOf(known)}`;

/** `home` is the folder for a pane whose own is not known. */
export function recover(store: Store, files: RecordFiles, home: string): Recovery {
  const rows = new Map(store.durables.all().map((row) => [row.name, row]));
  const shells = [...new Set([...rows.keys(), ...files.names])].map((name) => {
    const [row, copy] = [rows.get(name), files.read(name)];
    const known = factsIn(row?.known) ?? factsIn(copy?.known) ?? NO_FACTS;
    return { row, known, stored: row ?? copy ?? blankRecord(name) };
  });
  const panes = new Map(store.blocks.panes().map((pane) => [pane.id, pane]));
  const taken = new Set(shells.flatMap(({ row, known }) => (row ? slotOf(row.pane, known) : [])));
  const given = new Set<PaneId>();
  const recovery: Recovery = { unwanted: [], wanted: [], found: 0 };
  // Drawers come last, because a pane that is made again takes its connection and folder from its own shell.
  for (const { row, known, stored } of sortBy(shells, [(shell) => (shell.known.drawer ? 1 : 0)])) {
    if (!stored.pane || (row && panes.get(stored.pane)?.durable === false)) {
      recovery.unwanted.push(stored);
      continue;
    }
    const pane = !row && taken.has(slotOf(stored.pane, known)) ? newPaneId() : stored.pane;
    taken.add(slotOf(pane, known));
    const record = { ...stored, pane, known: JSON.stringify(known) };
    recovery.wanted.push(record);
    if (record.known !== row?.known) store.durables.save(record);
    if (!row) store.markers.add(record.marker, record.connection);
    if (panes.get(pane)?.durable || given.has(pane)) continue;
    given.add(pane);
    const connection = known.drawer ? (panes.get(pane)?.connection ?? LOCAL) : record.connection;
    const cwd = (record.connection === LOCAL && known.progress?.cwd) || home;
    store.durables.givePane({ ...record, connection }, cwd);
    if (!panes.has(pane)) recovery.found++;
  }
  return recovery;
}
