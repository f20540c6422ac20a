// What a job does, whichever queue gives it out.
export class Refused extends Error {}

/** Nobody knows whether the call was billed, so it must be sent again under the same key. */
export class Unconfirmed extends Error {
  constructor(reason, waitMs = 0) {
    super(reason);
    this.waitMs = waitMs;
  }
}

/** Safe to run any number of times. `store` must keep the higher revision, since a copy that wakes late holds an old one. */
export async function enrich({ id: name, descriptor, refreshFor }, store) {
  const result = await post('enrichments', `create-${name}`, { external_transaction_id: name, descriptor });
  await store(name, result);
  if (!refreshFor) return;
  // The key comes from the business event, so a job that is queued twice still pays once.
  const refreshed = await post(`enrichments/${result.id}/refresh`, `refresh-${name}-${refreshFor}`, {});
  if (refreshed.status === 'refresh_recalculated') await store(name, refreshed);
}

async function post(path, key, body) {
  let response;
  try {
    response = await fetch(`${process.env.NORYO_BASE_URL}/merchant/v1/${path}`, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${process.env.NORYO_API_KEY}`,
        'Content-Type': 'application/json',
        'Idempotency-Key': key,
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(5000),
    });
    if (response.status === 200) return await response.json();
    await response.body?.cancel();
  } catch (error) {
    throw new Unconfirmed(error.message);
  }
  const reason = `Noryo answered ${response.status}`;
  // A 401 is about the credential, not the job.
  if (response.status < 500 && response.status !== 429 && response.status !== 401) throw new Refused(reason);
  const wait = response.headers.get('Retry-After') ?? '0';
  throw new Unconfirmed(reason, /^\d+$/.test(wait) ? wait * 1000 : Date.parse(wait) - Date.now());
}
