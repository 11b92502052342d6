// A page's calls, which name their operation and get a value back even when they fail.
import { type CallName, type OperationName, operations } from '@shared/api';
import { messageOf, RequestError } from '@shared/errors';
import type { CallAnswer } from '@shared/link';

export async function answer(work: () => unknown): Promise<CallAnswer> {
  try {
    return { result: await work() };
  } catch (error) {
    if (error instanceof RequestError) return { status: error.status, error: error.message };
    console.error(error);
    return { status: 500, error: messageOf(error) };
  }
}

export function isCall(name: string): name is CallName {
  return Object.hasOwn(operations, name) && typeof operations[name as OperationName].output !== 'string';
}
