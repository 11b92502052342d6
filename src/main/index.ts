// The desktop app.
import { runDesktop } from './desktop/app';
import { processOptions } from './process-options';

runDesktop(processOptions(import.meta.dirname));
