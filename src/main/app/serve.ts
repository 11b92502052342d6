// `tandem serve`: the services, with no window.
import { flushCompileCache } from 'node:module';
import { messageOf } from '@shared/errors';
import { startInstance } from './instance';
import { processOptions, superviseProcess } from './process-options';
import { keepHeapSmall } from './small-heap';

const options = processOptions(import.meta.dirname);
const starting = startInstance({ ...options, exit: () => process.exit(0) });
superviseProcess(() => void starting.then((instance) => instance.stop()).finally(() => process.exit(0)));
try {
  const { url } = (await starting).services;
  // There is such a cache if NODE_COMPILE_CACHE asks for one.
  flushCompileCache();
  keepHeapSmall();
  console.log(`Tandem is serving at ${url}, with its data in ${options.dataFolder}. Ctrl+C stops it.`);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
