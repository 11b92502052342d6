// Limits on a conversation that began elsewhere.
import { randomUUID } from 'node:crypto';
import { MIB } from '@shared/limits';
import { claudeEntries, claudeFile, lines, writeRecord } from '../support/agents/records';
import { withAgents } from '../support/agents/stand-ins';
import type { Probes } from './probe';

/** Gives the oldest entries that a pane shows of a record with these texts, once `grow` has changed it. */
async function resuming() {
  const { tandem } = await withAgents();
  const { home, services } = tandem;
  return async (texts: string[], grow = (record: string) => record) => {
    const id = randomUUID();
    writeRecord(claudeFile(home, home, id), grow(lines(claudeEntries(home, ...texts))));
    const pane = services.panes.get(await tandem.openPane({ view: 'agent', resume: id }));
    const page = services.conversations.of(pane).transcript.page({ before: 4, limit: 3 });
    return page.entries.map(({ text }) => text);
  };
}

/** Spaces after an entry are part of its line. */
const padded = (record: string, bytes: number) => `${record.trimEnd()}${' '.repeat(bytes)}\n`;

export const PAST: Probes = {
  async 'Entries shown of a conversation that began elsewhere'() {
    const shown = await resuming();
    return async (amount) =>
      (await shown(['First', ...Array<string>(amount - 1).fill('Later')]))[0] === 'First';
  },
  async 'The part of its record that is read'() {
    const shown = await resuming();
    const filler = (bytes: number) => Buffer.alloc(bytes, `${' '.repeat(MIB)}\n`).toString();
    return async (amount) =>
      (await shown(['First', 'Later'], (record) => record + filler(amount - record.length)))[0] === 'First';
  },
  async 'One entry of that record'() {
    const shown = await resuming();
    return async (amount) => {
      const grow = (record: string) => padded(record, amount - record.split('\n')[1]!.length);
      return (await shown(['First', 'Long'], grow)).includes('Long');
    };
  },
};
