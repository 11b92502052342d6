// Schemas for what another program sends or stores, in which a part that is not as expected is passed over.
import { z } from 'zod';

export const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> =>
  schema.optional().catch(undefined);

export const Text = maybe(z.string());

/** The items that can be read. */
export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.array(z.unknown()).transform((items) => items.flatMap((each) => item.safeParse(each).data ?? []));

/** A tool's arguments, which are the model's own. */
export const Arguments = z.record(z.string(), z.unknown()).catch({});

/** A date as text, in milliseconds. */
export const Moment = maybe(z.iso.datetime({ offset: true }).transform((text) => Date.parse(text)));
