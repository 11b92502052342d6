// `tandem serve`: the services, with no window.
import { messageOf } from '@shared/errors';
import { startInstance } from './instance';
import { processOptions, superviseProcess } from './process-options';
import { settleV8Soon } from './settle-v8';

settleV8Soon();
const options = processOptions(import.meta.dirname);
const starting = startInstance({ ...options, exit: () => process.exit(0) });
superviseProcess(() => void starting.then((instance) => instance.stop()).finally(() => process.exit(0)));
try {
  const { url } = (await starting).services;
  console.log(`Tandem is serving at ${url}, with its data in ${options.dataFolder}. Ctrl+C stops it.`);
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
