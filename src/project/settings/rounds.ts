export const roundsSettings = {};
