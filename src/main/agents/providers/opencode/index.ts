import { adapter } from './adapter';
import { dialect } from './dialect';
import { records } from './records';
import { textInterface } from './text-interface';

export const opencode = { textInterface, adapter, records, dialect };
