import type { Surroundings } from "../command.ts";

/** Windows always sets these, so a command that names one means that place, on whatever system it is judged. */
function standardVariables({ home, env }: Surroundings): Record<string, string | undefined> {
  const inHome = (path: string): string | undefined => home && `${home}${path}`;
  const temp = env.TMPDIR ?? inHome("\\AppData\\Local\\Temp");
  return {
    userprofile: home,
    homedrive: home?.match(/^[a-z]:/i)?.[0] ?? "",
    homepath: home?.replace(/^[a-z]:/i, ""),
    appdata: inHome("\\AppData\\Roaming"),
    localappdata: inHome("\\AppData\\Local"),
    temp,
    tmp: temp,
    systemdrive: "C:",
    systemroot: "C:\\Windows",
    windir: "C:\\Windows",
    comspec: "C:\\Windows\\System32\\cmd.exe",
    programfiles: "C:\\Program Files",
    "programfiles(x86)": "C:\\Program Files (x86)",
    programdata: "C:\\ProgramData",
    allusersprofile: "C:\\ProgramData",
    public: "C:\\Users\\Public",
    username: home?.split(/[\\/]/).at(-1),
  };
}

/** The value that a variable has when the text starts. Names ignore case. */
export function inheritedVariable(name: string, surroundings: Surroundings): string | undefined {
  const wanted = name.toLowerCase();
  const named = ([key, value]: [string, string | undefined]): boolean =>
    value !== undefined && key.toLowerCase() === wanted;
  const found =
    Object.entries(surroundings.env).find(named) ?? Object.entries(standardVariables(surroundings)).find(named);
  return found?.[1];
}
