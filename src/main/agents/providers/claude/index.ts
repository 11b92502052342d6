import { adapter } from './adapter';
import { textInterface } from './text-interface';

export const claude = { textInterface, adapter };
