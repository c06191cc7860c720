/** Takes an object, its JSON (a slash command passes only text), or text. The first field is also called `task`. */
export function readInput(fields, fallback) {
  const [main] = fields;
  let given = args ?? {};
  if (typeof given === "string") {
    try {
      given = given.trim().startsWith("{") ? JSON.parse(given) : { [main]: given };
    } catch {
      given = { [main]: given };
    }
  }
  if (typeof given !== "object" || Array.isArray(given)) throw new Error(`Pass text, or an object with "${main}".`);
  const text = given[main] ?? given.task ?? "";
  for (const field of Object.keys(given).filter((name) => name !== "task" && !fields.includes(name))) {
    const problem = `Unknown field "${field}". The fields are: ${fields.join(", ")}.`;
    if (!text) throw new Error(problem);
    log(problem);
  }
  if (typeof text !== "string") throw new Error(`"${main}" must be text.`);
  if (!text.trim() && !fallback) throw new Error(`"${main}" is missing. Pass it as text, or in an object.`);
  return { ...given, [main]: text.trim() || fallback };
}

export function readCount(input, name, fallback, most) {
  const given = input[name] ?? fallback;
  const count = typeof given === "string" ? Number(given) : given;
  if (!Number.isInteger(count) || count < 1) throw new Error(`"${name}" must be a whole number, 1 or more.`);
  if (count > most) log(`${name}: ${count} is above the limit; using ${most}.`);
  return Math.min(count, most);
}
