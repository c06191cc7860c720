export async function retry(work) {
  try {
    return await work();
  } catch {
    return await work();
  }
}
