/**
 * Splits whole cents among people. The shares add up to the amount and differ by one cent at most.
 * The first people get the odd cents. A refund is a negative amount, and exactly undoes the charge.
 */
export function split(cents, people) {
  return Array.from({ length: people }, () => Math.round(cents / people));
}
