import { refreshPath } from '../noryo/contract/call.ts';
import { FIELD_NAMES } from '../noryo/wire/fields.ts';
import { ASSUMED_NAMES } from '../noryo/wire/renames.ts';
import { OUR_RESULT } from '../simulator/scenario/load-wire.ts';

/** Our own shape as a wire. Given back as it is, it changes nothing. */
export function wireFile(): string {
  const merchantParts = FIELD_NAMES.filter((name) => name.includes('.')).map((name) => `{${name}}`);
  return `# The shape in which noryo-sim answers. Noryo's two pages give little of it, so
# most is our guess. Change what you know better, and give this file as --wire.
# Every key may be left out.

# Where a refresh is sent. The path has {id} or {external_transaction_id}.
# With neither, the body holds one of them.
refresh: ${refreshPath('{id}')}

# For a create that makes a new result, and its replays. A deduplicated create
# and a refresh get 200.
createdStatus: 200

# A successful answer. You can paste a real one here as JSON, and then put
# quoted placeholders where it varies. One that is a whole value keeps its type,
# and one within text, as in "https://{merchant.website}", is filled in.
# The merchant's parts:
${merchantParts.map((part) => `#   ${part}`).join('\n')}
# Noryo documents the last four members, so they are added if you leave them out.
result:
${Object.entries(OUR_RESULT)
  .map(([name, placeholder]) => `  ${name}: "${placeholder}"`)
  .join('\n')}

# The answer when there is no merchant, if it is not the same with nulls.
# emptyResult:
#   id: "{id}"
#   merchant: null

# The status and the error codes that we guessed. Yours go on the right.
rename:
${ASSUMED_NAMES.map((name) => `  ${name}: ${name}`).join('\n')}`;
}
