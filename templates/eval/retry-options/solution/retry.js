const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function retry(work, { attempts = 3, delayMs = 100, sleep = wait } = {}) {
  if (attempts < 1) throw new RangeError("attempts must be 1 or more");
  for (let call = 1; ; call++) {
    try {
      return await work();
    } catch (error) {
      if (call >= attempts || error?.retryable === false) throw error;
      await sleep(delayMs * 2 ** (call - 1));
    }
  }
}
