// What a person may choose for an agent as it is launched.
import { z } from 'zod';
import { SystemText } from './system-text';

/** More than any CLI has options. */
const MAX_ARGS = 100;
/** Room for a cloud's resource name of a model. */
const NAME_CHARS = 300;

/** It becomes an option's value, so it must not look like another option. */
export const ChoiceName = SystemText.trim()
  .max(NAME_CHARS)
  .refine((text) => !/^-|\s/.test(text), 'must be one word that does not start with a dash');

export const LaunchOptions = z.object({
  model: ChoiceName.optional().describe("The agent's model; empty for its own choice"),
  mode: ChoiceName.optional().describe('Its permission mode; empty for its own choice'),
  args: z.array(SystemText).max(MAX_ARGS).optional().describe('More arguments for its program'),
});
export type LaunchOptions = z.infer<typeof LaunchOptions>;
