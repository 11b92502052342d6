import type { Declaration } from './declare';

export const panelOperations = {} as const satisfies Record<string, Declaration>;
