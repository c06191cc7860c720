const DEFAULTS = { items: [], shipping: { express: false, notes: [] } };

export function createCart(options = {}) {
  return structuredClone({ ...DEFAULTS, ...options });
}

export function addItem(cart, item) {
  cart.items.push(item);
}

export function requestExpress(cart, note) {
  cart.shipping.express = true;
  cart.shipping.notes.push(note);
}
