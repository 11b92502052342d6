// Limits on a request's fields, through the check that every transport uses.
import { parseInput } from '@main/api/operations/fields';
import { type OperationName, operations } from '@shared/api';
import { parseConnection } from '@shared/connection';
import { outcomeOf, type Probes } from './probe';

const text = (length: number) => 'x'.repeat(length);
const list = (length: number, item: unknown) => Array<unknown>(length).fill(item);
const panels = (length: number, open: boolean) =>
  Array.from({ length }, (_, id) => ({
    id: String(id),
    open,
    place: 'left',
    size: 0.5,
    float: { x: 0, y: 0, width: 1, height: 1 },
  }));

const field = (name: OperationName, fields: (amount: number) => object) => () => (amount: number) =>
  outcomeOf(() => parseInput(operations[name].input, { id: 'a', ...fields(amount) }));

export const FIELDS: Probes = {
  'Rows or columns, from 2': field('panes.create', (n) => ({ view: 'term', rows: n, cols: n })),
  'Characters in a title or name': field('panes.update', (n) => ({ title: text(n) })),
  'Characters in an id': field('panes.focus', (n) => ({ id: text(n) })),
  'Characters in a status message': field('panes.status', (n) => ({ status: 'done', message: text(n) })),
  "Characters in a connection's name": () => (n) => outcomeOf(() => parseConnection(text(n))),
  'Panels remembered for a pane': field('panels.arrange', (n) => ({ panels: panels(n, false) })),
  'Panels open in a pane': field('panels.arrange', (n) => ({ panels: panels(n, true) })),
  'Milliseconds in a wait': field('panes.wait', (n) => ({ timeout_ms: n })),
  "Characters in a wait's pattern": field('shells.wait', (n) => ({ until: 'pattern', pattern: text(n) })),
  'Named keys in one `input`': field('shells.input', (n) => ({ keys: list(n, 'up') })),
  'Characters in a password': field('shells.secret', (n) => ({ text: text(n) })),
  'Characters in a history search': field('history.search', (n) => ({ query: text(n) })),
  'Characters in a search of everything': field('search.run', (n) => ({ query: text(n) })),
  'Commands in a page of history': field('history.search', (n) => ({ limit: n })),
  'Characters in a message or draft': field('conversation.send', (n) => ({ text: text(n) })),
  'Entries in a page of a transcript': field('conversation.transcript', (n) => ({ limit: n })),
  'Characters in an answer to an approval': field('approvals.answer', (n) => ({
    allow: true,
    answer: text(n),
  })),
  "Characters in a job's command": field('jobs.create', (n) => ({ cmd: text(n) })),
  'Extra arguments for an agent': field('panes.create', (n) => ({ view: 'agent', args: list(n, 'a') })),
  "Characters in a model's or mode's name": field('panes.create', (n) => ({ view: 'agent', model: text(n) })),
  'Characters after `@` in the composer': field('conversation.files', (n) => ({ query: text(n) })),
  'Characters spoken at once': field('voice.speak', (n) => ({ text: text(n) })),
  'Characters in a path': field('files.list', (n) => ({ path: text(n) })),
  'Paths dropped on a shell at once': field('shells.quote', (n) => ({ paths: list(n, 'a') })),
  'Paths looked up at once': field('editor.locate', (n) => ({ paths: list(n, 'a') })),
  "Characters in the name of a task's attempts": field('panes.create', (n) => ({
    view: 'agent',
    task: text(n),
  })),
  'Characters in a comment': field('comments.add', (n) => ({ file: 'a', line: 1, text: text(n) })),
  "Characters in a review's message to an agent": field('review.tell', (n) => ({ text: text(n) })),
  "Characters in a device's name": field('viewer.pair', (n) => ({ code: 'A', device_name: '👍'.repeat(n) })),
};
