// What the wiring hands to nearly every service. Each names the parts that it uses in its options.
import type { Settings } from '@shared/settings/schema';
import type { Signal } from '@shared/signal';
import type { System } from '@system/system';
import type { Store } from './database/store';
import type { Notices } from './notices';

interface Parts {
  system: System;
  dataFolder: string;
  store: Store;
  notices: Notices;
  settings: () => Settings;
  /** Something in the app's state is different. */
  changed: Signal;
}

export type Common<Names extends keyof Parts> = Pick<Parts, Names>;
