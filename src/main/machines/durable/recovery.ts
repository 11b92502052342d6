// At start, makes the database agree with the durable shells that are on disk. A shell is ended only on a record that
// says so. If the database has lost a shell or its pane, the shell gets a new pane, where the person can close it.
import { randomUUID } from 'node:crypto';
import { LOCAL } from '@shared/connection';
import { PaneId } from '@shared/ids';
import { parseJson } from '@shared/json';
import type { DurableRecord } from '../../storage/database/durable-store';
import type { Store } from '../../storage/database/store';
import { FIRST_POSITION, type ShellFacts, NO_FACTS } from './facts';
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

/** `home` is the folder for a pane whose own is not known. */
export function recover(store: Store, files: RecordFiles, home: string): Recovery {
  const rows = new Map(store.durables.all().map((row) => [row.name, row]));
  const panes = new Map(store.blocks.panes().map((pane) => [pane.id, pane]));
  const taken = new Set([...rows.values()].map(({ pane }) => pane));
  const recovery: Recovery = { unwanted: [], wanted: [], found: 0 };
  for (const name of new Set([...rows.keys(), ...files.names])) {
    const [row, copy] = [rows.get(name), files.read(name)];
    const stored = row ?? copy ?? blankRecord(name);
    if (!stored.pane || (row && panes.get(stored.pane)?.durable === false)) {
      recovery.unwanted.push(stored);
      continue;
    }
    const pane = !row && taken.has(stored.pane) ? newPaneId() : stored.pane;
    taken.add(pane);
    const known = (parseJson(stored.known) ?? parseJson(copy?.known ?? '') ?? NO_FACTS) as ShellFacts;
    const record = { ...stored, pane, known: JSON.stringify(known) };
    recovery.wanted.push(record);
    if (record.known !== row?.known) store.durables.save(record);
    if (!row) store.markers.add(record.marker, record.connection);
    if (panes.get(pane)?.durable) continue;
    store.durables.givePane(record, (record.connection === LOCAL && known.progress?.cwd) || home);
    if (!panes.has(pane)) recovery.found++;
  }
  return recovery;
}
