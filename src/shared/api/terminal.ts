import type { Declaration } from './declare';

export const terminalOperations = {} as const satisfies Record<string, Declaration>;
