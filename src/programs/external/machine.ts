import type { Program } from "../program.ts";
import { programsFor } from "./actions.ts";

const POWER = "shut down or restart the machine";
const POWER_VERB = /^(?:poweroff|reboot|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency)\b/;
const END_ALL = "end every process of the user or the system";
const VITAL_WINDOWS_PROCESS = /(?:^| )(?:\*|csrss|wininit|winlogon|lsass|svchost|smss)(?:\.exe)?(?: |$)/i;
const REGISTRY = "delete a whole branch of the registry";

export const programs: readonly Program[] = [
  ...programsFor({ area: "machine", instead: "Restart only the service that needs it, or ask the user to restart." }, [
    {
      names: "shutdown",
      actions: [{ unless: /(?:^| )(?:-[cka]|\/{1,2}a|--show)(?: |$)/i, what: POWER }],
    },
    { names: "reboot poweroff halt", actions: [{ unless: /(?:^| )(?:-w|--wtmp-only)\b/, what: POWER }] },
    { names: "stop-computer restart-computer", actions: [{ what: POWER }] },
    { names: "init telinit", actions: [{ verb: /^[016]$/, what: POWER }] },
    {
      names: "systemctl loginctl launchctl",
      valued: "-H --host -M",
      actions: [
        { verb: POWER_VERB, what: POWER },
        { verb: /^(?:start|isolate) (?:poweroff|reboot|halt|rescue|emergency)\.target/, what: POWER },
      ],
    },
    { names: "osascript", actions: [{ given: /(?:System_Events|Finder)"_to_(?:shut_down|restart)/i, what: POWER }] },
  ]),
  ...programsFor({ area: "machine", instead: "End only the process that you started, by its id." }, [
    // A first `-1` is the signal; after a signal it means every process.
    {
      names: "kill",
      actions: [
        {
          given: /(?:^| )(?:-[\w-]+|-s \w+) -1$|(?:^| )-(?:9|(?:SIG)?KILL) 1$/,
          unless: /(?:^| )-[0l] /,
          what: END_ALL,
        },
      ],
    },
    { names: "killall5", actions: [{ what: END_ALL }] },
    {
      names: "pkill killall",
      valued: "-u -U --user",
      actions: [
        { verb: /^$/, given: /(?:^| )(?:-[uU]|--user) /, what: END_ALL },
        { verb: /^(?:\.\*?|systemd|init|launchd)$/, what: END_ALL },
      ],
    },
    { names: "taskkill stop-process", actions: [{ verb: VITAL_WINDOWS_PROCESS, unless: /\/fi /i, what: END_ALL }] },
  ]),
  ...programsFor({ area: "machine", instead: "Change only the entry that is in the way, after saving a copy." }, [
    { names: "crontab", actions: [{ given: /(?:^| )-i?r/, what: "delete all of a user's scheduled jobs" }] },
    {
      names: "userdel deluser",
      actions: [{ given: /(?:^| )(?:-f?r|--remove)/, what: "delete a user together with their home folder" }],
    },
    {
      names: "reg",
      actions: [
        {
          verb: /^delete HK\w+(?:\\(?:software(?:\\microsoft|\\classes)?|system\S*|sam|security))?\\?(?: |$)/i,
          unless: / \/ve? /i,
          what: REGISTRY,
        },
      ],
    },
    { names: "bcdedit", actions: [{ verb: /^\/delete /i, what: "delete a boot entry" }] },
  ]),
];
