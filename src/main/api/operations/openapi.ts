// The OpenAPI document, made from the declarations.
import { z } from 'zod';
import { operationNames, operations, routeOf } from '@shared/api';
import type { Declaration } from '@shared/api/declare';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    // Later releases may add fields to any answer.
    override: ({ jsonSchema: node }) => {
      if (node.additionalProperties === false) delete node.additionalProperties;
    },
  });
  return rest;
}

const json = (schema: object): object => ({ 'application/json': { schema } });

function describe(declaration: Declaration, method: string, inPath: string[]): object {
  const { properties = {}, required = [] } = jsonSchema(declaration.input, 'input');
  const fields = Object.entries(properties);
  const inBody =
    method === 'GET' || declaration.body ? [] : fields.filter(([name]) => !inPath.includes(name));
  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? 'path' : 'query',
      required: required.includes(name),
      schema,
    }));
  const body = {
    type: 'object',
    properties: Object.fromEntries(inBody),
    required: required.filter((name) => !inPath.includes(name)),
  };
  const { summary, also = [], internal, output, status = 200 } = declaration;
  return {
    summary,
    description: `For: ${['owner', ...also].join(', ')}.`,
    ...(internal && { 'x-internal': true }),
    ...(also.includes('anyone') && { security: [] }),
    parameters,
    ...(inBody.length > 0 && { requestBody: { content: json(body) } }),
    ...(declaration.body && { requestBody: { content: { 'application/octet-stream': {} } } }),
    responses: {
      [status]: {
        description: 'Success',
        content:
          typeof output === 'string'
            ? { [output === 'file' ? '*/*' : 'text/event-stream']: {} }
            : json(jsonSchema(output, 'output')),
      },
      default: {
        description: 'An error',
        content: json(jsonSchema(z.object({ error: z.string() }), 'output')),
      },
    },
  };
}

export function openApiDocument(version: string): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const name of operationNames) {
    const { method, path } = routeOf(name);
    const inPath = [...path.matchAll(/:(\w+)/g)].map((match) => match[0].slice(1));
    const item = (paths[path.replaceAll(/:(\w+)/g, '{$1}')] ??= {});
    item[method.toLowerCase()] = { operationId: name, ...describe(operations[name], method, inPath) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Tandem', version },
    security: [{ key: [] }, { bearer: [] }],
    components: {
      securitySchemes: {
        key: { type: 'apiKey', in: 'header', name: 'X-AuthKey' },
        bearer: { type: 'http', scheme: 'bearer' },
      },
    },
    paths,
  };
}
