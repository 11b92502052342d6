import { adapter } from './adapter';
import { dialect } from './dialect';
import { textInterface } from './text-interface';

export const gemini = { textInterface, adapter, dialect };
