export const BASELINE_FILE = "BASELINE.yaml";
export const CURRENT_FILE = "CURRENT.yaml";
export const PASS_MARKER = ".pdca_regression_ok";
