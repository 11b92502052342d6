import { adapter } from './adapter';
import { records } from './records';
import { textInterface } from './text-interface';

export const codex = { textInterface, adapter, records };
