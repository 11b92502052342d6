import { textInterface } from './text-interface';

export const codex = { textInterface };
