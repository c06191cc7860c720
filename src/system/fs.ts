/** For the modules of an ordinary hook. An `import` would first make a binding for every export of `node:fs`. */
export const fs = process.getBuiltinModule("node:fs");
