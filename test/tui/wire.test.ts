import { expect, test } from 'vitest';
import { inlineWire } from '../../src/simulator/scenario/load-wire.ts';
import { ENTER, openTestUi } from './open-test-ui.ts';

test("the UI shows what was on the wire, and its retry of a refresh takes the wire's route", async () => {
  const wire = inlineWire({
    createdStatus: 201,
    refresh: '/v2/refresh',
    result: { data: { label: '{merchant.name}' } },
  });
  const { screen, send, units } = await openTestUi({ wire, columns: 160, rows: 50 });
  await screen.press('n');
  await screen.shows('201 Created');
  await send('/v2/refresh', { key: 'again', body: { external_transaction_id: 'tx-1' } });
  await screen.shows('200 OK');
  await screen.press('r');
  await screen.shows('200 replayed');
  await screen.press(ENTER);
  await screen.shows(/^(?=.*POST \/v2\/refresh).*"label": "Blue Bottle Coffee"/s);
  expect(await units()).toBe(2);
});
