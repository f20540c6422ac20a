import type { RuleEntry } from '../../simulator/faults/armed-rule.ts';
import type { RuleStatus } from '../../simulator/faults/rule.ts';
import { ALL, isListedIn, type Workspaces } from '../../simulator/workspaces.ts';

/**
 * The rules of one workspace or of all, in the order of their arming.
 * Across workspaces a `*` rule has fired the sum of their counts, and has as many uses left as where it has fewest.
 */
export function ruleStatuses(workspaces: Workspaces, selector: string): RuleStatus[] {
  const statuses = new Map((selector === ALL ? workspaces.sharedRules : []).map((entry) => [entry, unfired(entry)]));
  const onPort = workspaces.portRules.rules.filter(({ entry }) => isListedIn(selector, entry));
  for (const rules of [onPort, ...workspaces.select(selector).map(({ scheduler }) => scheduler.rules)]) {
    for (const { entry, fired, parked, isOver } of rules) {
      const status = statuses.get(entry) ?? unfired(entry);
      status.fired += fired;
      status.parked += parked.size;
      if (isOver) status.left = 0;
      else if (status.left)
        status.left = Math.min(status.left, Number(status.times) - (entry.sharedTally?.claimed ?? fired));
      statuses.set(entry, status);
    }
  }
  return [...statuses.values()].sort((one, other) => one.id.length - other.id.length || (one.id < other.id ? -1 : 1));
}

function unfired({ id, workspace, rule }: RuleEntry): RuleStatus {
  const left = typeof rule.times === 'number' && rule.per === 'workspace' ? rule.times : null;
  return { id, workspace, ...rule, fired: 0, left, parked: 0 };
}
