import { writeFileSync } from 'node:fs';
import { packagePath } from '../src/package-root.ts';
import { scenarioJsonSchema } from '../src/scenario/json-schema.ts';

writeFileSync(packagePath('scenario.schema.json'), `${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`);
