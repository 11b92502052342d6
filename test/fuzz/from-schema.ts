// Generates values from a JSON schema. Text can be a command, a path or an address, so this never makes any up:
// each field that takes text must be given a generator by name.
import * as fc from 'fast-check';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;
/** By a field's name, or by `parent.name`. */
export type Generators = Record<string, fc.Arbitrary<unknown>>;

function numbers({ type, minimum = -1e9, maximum = 1e9 }: Schema): fc.Arbitrary<number> {
  const edges = fc.constantFrom(minimum, maximum, minimum - 1, maximum + 1);
  const from = Math.max(minimum, 0);
  const usual =
    type === 'integer'
      ? fc.integer({ min: from, max: Math.min(maximum, from + 100) })
      : fc.double({ min: minimum, max: maximum, noNaN: true });
  return fc.oneof({ weight: 6, arbitrary: usual }, { weight: 1, arbitrary: edges });
}

function generate(schema: Schema, field: string, given: Generators): fc.Arbitrary<unknown> {
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return fc.oneof(...options.map((option) => generate(option, field, given)));
  if (schema.const !== undefined) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === 'array')
    return fc.array(generate(schema.items as Schema, field, given), {
      minLength: schema.minItems,
      maxLength: Math.max(3, schema.minItems ?? 0),
    });
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, its]) => {
      const values = generate(
        its as Schema,
        Object.hasOwn(given, `${field}.${name}`) ? `${field}.${name}` : name,
        given,
      );
      // An optional field is mostly left out, or nearly every case would be refused for one of them.
      return [
        name,
        schema.required?.includes(name)
          ? values
          : fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: values }),
      ];
    });
    return fc.record(Object.fromEntries(fields));
  }
  if (schema.type === 'boolean') return fc.boolean();
  if (Object.hasOwn(given, field)) return given[field]!;
  if (schema.type === 'integer' || schema.type === 'number') return numbers(schema);
  throw new Error(`The field "${field}" needs a harmless generator, in test/fuzz/fields.ts.`);
}

export function fromSchema(schema: z.ZodType, given: Generators): fc.Arbitrary<Record<string, unknown>> {
  const json = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return generate(json, '', given) as fc.Arbitrary<Record<string, unknown>>;
}
