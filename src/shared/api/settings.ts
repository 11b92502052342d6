import type { Declaration } from './declare';

export const settingsOperations = {} as const satisfies Record<string, Declaration>;
