// Short, to keep the trials quick. In production, size it by the latencies that you measure.
const TIMEOUT_MS = 2000;

/** One attempt. It has a `result`, or a `refusal` that is final, or neither: then nobody knows, and it must be sent again. */
export async function send(path, { key, body }) {
  try {
    const response = await fetch(`${process.env.NORYO_BASE_URL}/merchant/v1/${path}`, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${process.env.NORYO_API_KEY}`,
        'Content-Type': 'application/json',
        'Idempotency-Key': key,
      },
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { status, headers } = response;
    const summary = `${status}, request ${headers.get('Noryo-Request-Id') ?? 'unknown'}`;
    const text = await response.text();
    // A proxy's page is no JSON, even with the status 200. It throws here, and is retried.
    if (status === 200) return { summary, result: JSON.parse(text) };
    // A 401 is about the credential, not the job.
    if (status < 500 && status !== 429 && status !== 401) return { summary, refusal: text };
    return { summary, retryAfterMs: retryAfterMs(headers.get('Retry-After')) };
  } catch (error) {
    return { summary: error.message, retryAfterMs: 0 };
  }
}

/** Retry-After holds seconds or an HTTP date. */
function retryAfterMs(header) {
  if (!header) return 0;
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}
