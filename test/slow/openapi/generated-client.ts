// Compiled and run by generated-client.test.ts, beside the two files that it generates.
import createClient from 'openapi-fetch';
import type { paths as ControlPaths } from './control.d.ts';
import type { paths as MerchantPaths } from './merchant.d.ts';

const merchant = createClient<MerchantPaths>({ baseUrl: process.argv[2] });
const control = createClient<ControlPaths>({ baseUrl: `${process.argv[2]}/_sim` });
const CREATE = '/merchant/v1/enrichments';
const call = {
  params: { header: { 'Idempotency-Key': 'k1' } },
  body: { descriptor: 'LIDL 12', amount: '4.50', external_transaction_id: 'tx-1' },
};

/** An answer may also be text: a gateway's page, or a report with format=text. */
function json<Body>(body: Body | string): Body | undefined {
  return typeof body === 'string' ? undefined : body;
}

await control.POST('/faults', { body: { fault: 'settled-500' } });
const error = json((await merchant.POST(CREATE, call)).error);
const data = json((await merchant.POST(CREATE, call)).data);
const refreshed = await merchant.POST('/merchant/v1/enrichments/{id}/refresh', {
  params: { path: { id: data?.id ?? '' }, header: { 'Idempotency-Key': 'k2' } },
});
const report = json((await control.GET('/report')).data);
console.log(
  JSON.stringify([error?.code, data?.merchant?.name, json(refreshed.data)?.revision, report?.verdict, report?.units]),
);

export function mistakes(): void {
  // @ts-expect-error A create needs a descriptor.
  void merchant.POST(CREATE, { body: { amount: '4.50' } });
  // @ts-expect-error There is no such field.
  void data?.merchant?.logo;
  // @ts-expect-error There is no such verdict.
  void (report?.verdict === 'passed');
}
