import type { Declaration } from './declare';

export const jobOperations = {} as const satisfies Record<string, Declaration>;
