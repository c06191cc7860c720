export const watchdogSettings = {};
