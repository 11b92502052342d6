import { z } from 'zod';

/** Text that goes to the operating system, where a NUL would end it early. */
export const SystemText = z
  .string()
  .refine((text) => !text.includes('\0'), 'must not contain a NUL character');
export const Argv = z.array(SystemText).min(1);
