import assert from 'node:assert/strict';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** Gives the check that an answer is one which the document describes. A field that it does not name fails too. */
export function conformanceTo(document) {
  const components = JSON.parse(JSON.stringify(document.components), (_name, value) =>
    value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
  );
  const ajv = addFormats(new Ajv({ strict: false }));
  const validators = new Map();

  return (method, path, { status, headers, body }) => {
    const what = `${method} ${path} ${status}`;
    const response = document.paths[path][method.toLowerCase()].responses[status];
    const type = headers['content-type'].split(';')[0];
    const schema = response?.content[type]?.schema;
    assert.ok(schema, `${what} as ${type} is not described`);
    const described = Object.keys(response.headers ?? {}).map((name) => name.toLowerCase());
    for (const name of Object.keys(headers).filter((sent) => /^(noryo-|retry-after|www-)/.test(sent))) {
      assert.ok(described.includes(name), `${what} does not describe its ${name} header`);
    }
    if (!validators.has(schema)) validators.set(schema, ajv.compile({ ...schema, components }));
    const validate = validators.get(schema);
    assert.ok(validate(type.endsWith('json') ? JSON.parse(body) : body), `${what}: ${JSON.stringify(validate.errors)}`);
  };
}
