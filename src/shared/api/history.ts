import type { Declaration } from './declare';

export const historyOperations = {} as const satisfies Record<string, Declaration>;
