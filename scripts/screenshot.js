// `npm run screenshot`: plays the demo through its test, which then saves the manual's pictures.
import { join } from 'node:path';
import { handOver, root } from './processes.js';

handOver(process.execPath, [join(root, 'scripts/test.js'), 'e2e', 'e2e/demo.spec.ts'], {
  ...process.env,
  TANDEM_PICTURES: join(root, 'docs/pictures'),
});
