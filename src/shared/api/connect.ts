import type { Declaration } from './declare';

export const connectOperations = {} as const satisfies Record<string, Declaration>;
