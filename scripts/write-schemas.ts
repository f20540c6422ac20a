import { writeFileSync } from 'node:fs';
import { packagePath } from '../src/package-root.ts';
import { scenarioJsonSchema } from '../src/simulator/scenario/json-schema.ts';
import { controlResults } from './control-results.ts';

const FILES = { 'scenario.schema.json': scenarioJsonSchema(), 'assets/control-results.json': controlResults() };
for (const [file, content] of Object.entries(FILES)) {
  writeFileSync(packagePath(file), `${JSON.stringify(content, null, 2)}\n`);
}
