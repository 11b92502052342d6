// Runs rows of the command table in a shared shell, and checks each result.
import { expect } from 'vitest';
import type { Kind, Shared } from './shared';
import { commandFor, type Row, TABLE } from './table';

/** The rows that are also run under other people's dotfiles. */
export const PART = TABLE.filter((row) => row.everywhere);

export async function runRows({ run, call, wait, screen }: Shared, kind: Kind, rows: Row[]): Promise<number> {
  const applicable = rows.filter((row) => commandFor(row, kind) !== undefined);
  for (const row of applicable) {
    const { name, state = 'done', output = expect.any(String), code = 0, truncated = false, answer } = row;
    const result = await run(commandFor(row, kind)!);
    // Every later row would only be refused.
    expect(
      result.state,
      `${name}, with this on the screen:\n${(await screen()).split('\n').slice(-6).join('\n')}\n`,
    ).toBe(state);
    expect
      .soft(result, name)
      .toMatchObject({ output, truncated, ...(state === 'done' && { exit_code: code }) });
    expect.soft(result.notes, name).toEqual(row.notes);
    if (!answer) continue;
    expect.soft(result, name).not.toHaveProperty('exit_code');
    expect(await call('input', { text: answer.text })).toEqual({ written: true });
    expect
      .soft(await wait('done'), name)
      .toMatchObject({ state: 'done', exit_code: 0, output: answer.output });
  }
  expect(await screen()).not.toContain('; eval');
  // What follows an `exit` must not run, even after the command has been reported as ended.
  expect(await screen()).not.toMatch(/^never$/m);
  return applicable.length;
}
