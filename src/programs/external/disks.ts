import type { Command } from "../../shell/command.ts";
import type { Harm } from "../effect.ts";
import type { Program } from "../program.ts";
import { type Consequence, programsFor } from "./actions.ts";

const WIPES_DISK = {
  area: "machine",
  catastrophe: true,
  instead: "Work on an image file, or give the user the command to run once they have checked the device.",
} as const satisfies Consequence;

/** Loop and RAM devices stand for image files and memory. */
const DEVICE = /(?:^|[ =])\/dev\/(?!loop|z?ram|null|zero|u?random|shm\/|std)/;
const FORMAT = "format a disk and erase what is on it";
const ERASE = "erase a disk";
const REPARTITION = "rewrite a disk's partition table";

const diskpart: Program = {
  names: "diskpart",
  effects(command: Command): Harm[] {
    const erases = /\b(?:clean|format|delete\s+(?:par|vol|disk))/i.test(command.input ?? "");
    if (erases) return [{ kind: "harm", ...WIPES_DISK, what: ERASE }];
    const scripted =
      command.args.some(({ text }) => /^[/-]s$/i.test(text)) || command.redirects.some(({ mode }) => mode === "read");
    return scripted
      ? [{ kind: "harm", ...WIPES_DISK, catastrophe: false, what: "run a script that changes disks" }]
      : [];
  },
};

export const programs: readonly Program[] = [
  diskpart,
  ...programsFor(WIPES_DISK, [
    {
      names: "mkfs* mke2fs mkswap mkdosfs mkntfs newfs*",
      actions: [{ verb: DEVICE, unless: /(?:^| )-[nN] \/dev\//, what: FORMAT }],
    },
    {
      names: "wipefs",
      actions: [
        {
          verb: DEVICE,
          given: /(?:^| )(?:-[a-z]*[ao]|--all|--offset)/,
          unless: /(?:^| )(?:-[a-z]*n|--no-act)/,
          what: ERASE,
        },
      ],
    },
    { names: "blkdiscard nwipe scrub pvcreate pvremove", actions: [{ verb: DEVICE, what: ERASE }] },
    { names: "badblocks", actions: [{ verb: DEVICE, given: /(?:^| )-[a-z]*w/, what: ERASE }] },
    {
      names: "hdparm",
      actions: [{ given: /--security-erase|--trim-sector|--write-sector|--sanitize-(?!status)/, what: ERASE }],
    },
    { names: "nvme", actions: [{ verb: /^(?:format|sanitize|delete-ns|write-zeroes) /, what: ERASE }] },
    { names: "cryptsetup", actions: [{ verb: /\b(?:luksFormat|luksErase|erase) /, given: DEVICE, what: ERASE }] },
    { names: "mdadm", actions: [{ given: /--zero-superblock|--create|(?:^| )-C /, what: ERASE }] },
    {
      names: "fdisk gdisk cfdisk sfdisk",
      actions: [
        {
          verb: DEVICE,
          unless: /(?:^| )(?:-[a-z]*[ldsJVFxn]|--(?:list|dump|json|verify|show|no-act))/,
          what: REPARTITION,
        },
      ],
    },
    {
      names: "sgdisk",
      actions: [
        {
          verb: DEVICE,
          given: /(?:^| )(?:-[a-z]*[Zzodn]|--(?:zap|clear|delete|new))/,
          unless: /(?:^| )-P/,
          what: REPARTITION,
        },
      ],
    },
    {
      names: "parted",
      actions: [{ verb: /\b(?:mklabel|mktable|mkpart|rm|resizepart)\b/, given: DEVICE, what: REPARTITION }],
    },
    {
      names: "diskutil",
      actions: [
        {
          verb: /^(?:erase\w+|(?:zero|random|partition)Disk|secureErase|reformat|apfs (?:delete|erase)(?:Container|Volume\w*))\b/i,
          what: ERASE,
        },
      ],
    },
    { names: "format", actions: [{ verb: /(?:^| )[a-z]:\\?(?: |$)/i, what: FORMAT }] },
    { names: "format-volume", actions: [{ what: FORMAT }] },
    { names: "clear-disk remove-partition remove-virtualdisk remove-storagepool", actions: [{ what: ERASE }] },
  ]),
  ...programsFor({ area: "machine", instead: "List what it holds, and let the user remove it." }, [
    {
      names: "lvremove vgremove lvreduce",
      actions: [{ unless: /(?:^| )(?:-t|--test)\b/, what: "destroy a logical volume's data" }],
    },
    {
      names: "zfs zpool",
      actions: [{ verb: /^(?:destroy|labelclear|rollback) /, unless: /(?:^| )-[a-zA-Z]*n/, what: "destroy ZFS data" }],
    },
    { names: "btrfs", actions: [{ verb: /^su\w* del/, what: "delete a subvolume" }] },
    { names: "vssadmin wbadmin tmutil", actions: [{ verb: /^delete/i, what: "delete this machine's backups" }] },
    { names: "wmic", actions: [{ verb: /^shadowcopy .*delete/i, what: "delete this machine's backups" }] },
    { names: "wsl", actions: [{ given: /--unregister /, what: "delete a Linux distribution with all its files" }] },
    { names: "initialize-disk", actions: [{ what: REPARTITION }] },
  ]),
];
