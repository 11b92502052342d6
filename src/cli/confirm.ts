import { createInterface } from 'node:readline';

/** The end of input is a no. */
export async function confirm(question: string): Promise<boolean> {
  process.stdout.write(`${question} [y/N] `);
  for await (const line of createInterface({ input: process.stdin })) {
    process.stdin.pause();
    return /^y(es)?$/i.test(line.trim());
  }
  return false;
}
