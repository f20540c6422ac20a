import { Document, visit } from 'yaml';
import type { SavedScenario } from '../server/control/views.ts';

/** A scenario in the format that the file's name promises. In YAML, each rule and each part of a step takes one line. */
export function scenarioFile(scenario: SavedScenario, file = ''): string {
  if (/\.json$/i.test(file)) return `${JSON.stringify(scenario, null, 2)}\n`;
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  visit(document, {
    Map(place, node, path) {
      node.flow = path.length > 4 || (typeof place === 'number' && node.has('fault'));
    },
  });
  return document.toString({ lineWidth: 0 });
}
