import { isListed, isWordCharacter, replaceRuns } from "./characters.ts";
import { digest } from "./digest.ts";

const LONGEST_PLAIN_NAME = 80;
const WINDOWS_DEVICES = "con prn aux nul";

/** Only letters, digits, `_` and `-` are left. */
function plainSpelling(name: string): string {
  return replaceRuns(name, (character) => !isWordCharacter(character) && character !== "-", "_");
}

function isWindowsDevice(name: string): boolean {
  return name.length === 4 ? /^(com|lpt)\d$/i.test(name) : isListed(name.toLowerCase(), WINDOWS_DEVICES);
}

/** The part of a file's name that is there for people to recognise. */
export function fileLabel(name: string): string {
  return plainSpelling(name).slice(0, 40);
}

/** One harmless path segment for a name from outside. Plain names stay as they are; distinct names stay distinct. */
export function safeFileName(name: string): string {
  const isPlain = name.length <= LONGEST_PLAIN_NAME && isWordCharacter(name.charAt(0)) && plainSpelling(name) === name;
  return isPlain && !isWindowsDevice(name) ? name : `${fileLabel(name)}~${digest(name)}`;
}
